"""Beginners' slips, made by machine in right code; and changes that must not move a mark.

No change moves a line, so an error's line is the same before and after renaming or commenting.
A slip need not change what the code does: running it in plain Python tells.
"""

import ast
import builtins
import io
import tokenize
import warnings
from typing import NamedTuple

# Words that a marker might take for clues.
NAMES = [
    "done", "finished_order", "rest", "leftover", "final_answer", "game_over", "randomly",
    "sample_size", "choice_made", "printed", "rng_value", "is_sorted", "deal_out", "step_size",
    "x", "thing", "total_cards", "count_up", "start", "shown",
]  # fmt: skip
COMMENTS = [
    "print(piles)",
    "the final check",
    "random deal of 45",
    "done?",
    "TODO",
    "import turtle",
]

_NEAR = {ast.Lt: "<=", ast.LtE: "<", ast.Gt: ">=", ast.GtE: ">"}
_INDENT = "    "


class Slip(NamedTuple):
    kind: str
    line: int
    source: str


def slips(source):
    """Every version of the source with one slip in it that still compiles, in a fixed order."""
    made = [
        Slip(kind, node.lineno, _replaced(source, [(node, text)]))
        for node in _nodes(source)
        for kind, text in _slips_of(node, source)
    ]
    made += _wrong_indents(source)
    different = {slip.source: slip for slip in made if slip.source != source}
    return [slip for slip in different.values() if _compiles(slip.source)]


def renamed(source, rng, keep=()):
    """The same code with other names for its variables, apart from those to `keep`.

    Functions, classes, imports and parameters that are passed by keyword keep their names.
    """
    nodes = list(ast.walk(ast.parse(source)))
    fixed = {*keep, *dir(builtins), *_names_that_cannot_change(nodes)}
    names = {_name(node) for node in nodes} - {None}
    own = {_name(node) for node in nodes if not isinstance(getattr(node, "ctx", None), ast.Load)}
    own = sorted(own - fixed - {None})
    pool = [name for name in NAMES if name not in names | fixed]
    rng.shuffle(pool)
    new = dict(zip(own, pool, strict=False))
    edits = [(node, _with_name(node, new[_name(node)])) for node in nodes if _name(node) in new]
    return _replaced(source, edits)


def commented(source, rng):
    """The same code, with a comment at the end of each line that can take one."""
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    ends = {token.start[0] for token in tokens if token.type == tokenize.NEWLINE}
    lines = enumerate(source.split("\n"), 1)
    return "\n".join(
        f"{line}  # {rng.choice(COMMENTS)}" if n in ends else line for n, line in lines
    )


def _slips_of(node, source):
    def text(part):
        return ast.get_source_segment(source, part)

    match node:
        case ast.Name(name, ast.Load()):
            yield "misspelt name", name[:-1] if len(name) > 3 else name * 2
        case ast.Constant(bool(value)):
            yield "misspelt name", str(value).lower()
        case ast.Constant(int(value)):
            yield "off by one", str(value + 1)
            yield "off by one", str(value - 1)
        case ast.Compare(left, [sign], [right]) if type(sign) in _NEAR:
            yield "off by one", f"{text(left)} {_NEAR[type(sign)]} {text(right)}"
        case ast.Return(value) if value:
            yield "missing return", text(node).removeprefix("return").lstrip()
        case ast.Call(ast.Name("sorted"), [ast.Name(name)]):
            yield "sort returns None", f"{name}.sort()"
        case ast.Assign([ast.Name(name)], ast.List() | ast.ListComp() | ast.BinOp() | ast.Call()):
            yield "sort returns None", f"{text(node)}; {name} = {name}.sort()"
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "sort" | "remove"))):
            yield "sort returns None", f"{name} = {text(node)}"
    if isinstance(node, ast.Call):
        yield "missing brackets", text(node.func)


def _wrong_indents(source):
    lines = source.split("\n")
    for node in _nodes(source):
        if isinstance(node, ast.stmt) and not hasattr(node, "body"):
            first, end = node.lineno - 1, node.end_lineno
            further = [_INDENT + line for line in lines[first:end]]
            less_far = [line.removeprefix(_INDENT) for line in lines[first:end]]
            for moved in (further, less_far):
                text = "\n".join([*lines[:first], *moved, *lines[end:]])
                yield Slip("wrong indent", node.lineno, text)


def _nodes(source):
    """Outside type hints, which never run, and f-strings, whose places differ between Pythons."""
    every = list(ast.walk(ast.parse(source)))
    left_out = [getattr(node, field, None) for node in every for field in ("annotation", "returns")]
    left_out += [node for node in every if isinstance(node, ast.JoinedStr)]
    inside = {inner for node in left_out if node for inner in ast.walk(node)}
    return [node for node in every if node not in inside]


def _names_that_cannot_change(nodes):
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ExceptHandler):
            yield node.name
        elif isinstance(node, ast.ClassDef):
            fields = (each for each in node.body if isinstance(each, ast.Assign | ast.AnnAssign))
            yield from (node.name, *(_name(inner) for each in fields for inner in ast.walk(each)))
        elif isinstance(node, ast.alias):
            yield node.asname or node.name
        elif isinstance(node, ast.keyword):
            yield node.arg
        elif isinstance(node, ast.Global | ast.Nonlocal):
            yield from node.names
        elif isinstance(node, ast.JoinedStr):
            yield from map(_name, ast.walk(node))


def _name(node):
    return node.id if isinstance(node, ast.Name) else node.arg if type(node) is ast.arg else None


def _with_name(node, name):
    hint = getattr(node, "annotation", None)
    return f"{name}: {ast.unparse(hint)}" if hint else name


def _replaced(source, edits):
    """The source with each node's text replaced. A node's columns count bytes."""
    data = source.encode()
    starts = [0]
    for line in data.split(b"\n"):
        starts.append(starts[-1] + len(line) + 1)
    for node, text in sorted(edits, key=lambda edit: (-edit[0].lineno, -edit[0].col_offset)):
        start = starts[node.lineno - 1] + node.col_offset
        end = starts[node.end_lineno - 1] + node.end_col_offset
        data = data[:start] + text.encode() + data[end:]
    return data.decode()


def _compiles(source):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(source, "slip", "exec")
    except SyntaxError:
        return False
    return True
