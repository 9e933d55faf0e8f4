"""One notebook or script, and what can be told about it without running it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import PurePosixPath

from cogito_edu.running.messages import Cell
from cogito_edu.running.source import CANNOT_COMPILE, parsed
from cogito_edu.submission.magics import RUN, written_files
from cogito_edu.submission.reading import as_python, saved_cells

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_MAY_HAVE_A_DOCSTRING = (ast.Module, *_DEFINITIONS)
_PARSED_CHARACTERS = 50_000  # past this, code is compared by its words, which is far quicker
_QUOTED = re.compile(r"""(["'])([^"'\n]{1,200})\1""")  # a longer string is no file's path


@dataclass(eq=False)
class CodeFile:
    """A file's cells, and its statements in a form without comments, layout or docstrings."""

    file: str  # as the download has it
    path: str  # as the student had it
    cells: list[Cell]
    written: list[Cell] = field(default_factory=list)  # the files of its `%%writefile` cells
    statements: set[str] = field(default_factory=set)  # except imports and scratch work
    functions: dict[str, str] = field(default_factory=dict)  # and classes; not the empty ones
    variables: dict[str, str] = field(default_factory=dict)
    globals_used: set[str] = field(default_factory=set)  # the global names that its functions use
    imports: set[str] = field(default_factory=set)  # such as "lib.util" or ".util"
    imported_names: set[str] = field(default_factory=set)  # the names that `from … import` gives it

    @classmethod
    def read(cls, file: str, content: bytes, path: str = "") -> "CodeFile":
        """Read a notebook or a script. Raises `Unreadable` if it holds no Python."""
        cells = saved_cells(content, file.rpartition("/")[2])
        return cls(file, path or file, as_python(cells), written_files(cells))

    def __post_init__(self) -> None:
        nodes, characters_left = [], _PARSED_CHARACTERS
        for cell in (each for each in self.cells if each.kind == "code"):
            found = _standard_forms(cell.source) if len(cell.source) <= characters_left else None
            if found is not None:
                nodes += found
                characters_left -= len(cell.source)
            else:
                words = cell.source.replace("(", " (").split()
                self.statements.add(text := " ".join(words))
                self.functions |= {b: text for a, b in pairwise(words) if a in ("def", "class")}
        defines = any(isinstance(node, _DEFINITIONS) for node, _ in nodes)
        for node, text in nodes:
            self._note_names(node, text)
            is_scratch = defines and isinstance(node, ast.Expr)
            if not (is_scratch or isinstance(node, ast.Import | ast.ImportFrom)):
                self.statements.add(text)

    @property
    def folder(self) -> PurePosixPath:
        return PurePosixPath(self.path).parent

    @property
    def source(self) -> str:
        return "\n".join(cell.source for cell in self.cells if cell.kind == "code")

    @property
    def module_paths(self) -> list[str]:
        """Where each module that it imports would lie, and each package on the way there."""
        paths = []
        for name in sorted(self.imports):
            dots, parts = len(name) - len(name.lstrip(".")), name.strip(".").split(".")
            start = [".", *[".."] * (dots - 1)] if dots else []
            for end in range(1, len(parts) + 1):
                module = "/".join([*start, *parts[:end]])
                paths += [f"{module}/__init__.py", f"{module}.py"]
        return list(dict.fromkeys(paths))

    @property
    def named_paths(self) -> set[str]:
        """Every string that might be the path of a file that the code opens, imports or runs."""
        quoted = (text.replace("\\\\", "/") for _, text in _QUOTED.findall(self.source))
        return {*quoted, *self.module_paths, *(p for cell in self.cells for p in run_paths(cell))}

    def _note_names(self, top: ast.stmt, text: str) -> None:
        if isinstance(top, _DEFINITIONS) and not all(map(_does_nothing, top.body)):
            self.functions[top.name] = text
        elif isinstance(top, ast.Assign | ast.AnnAssign) and top.value:
            targets = top.targets if isinstance(top, ast.Assign) else [top.target]
            names = [name for target in targets for name in _names(target, ast.Store)]
            if isinstance(top.value, ast.Lambda):
                self.functions |= dict.fromkeys(names, text)
            elif not (isinstance(top.value, ast.List) and not top.value.elts):
                self.variables |= dict.fromkeys(names, text)
        for node in ast.walk(top):
            if isinstance(node, ast.Import):
                self.imports.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                package = "." * node.level + (f"{node.module}." if node.module else "")
                self.imports.update(package + alias.name for alias in node.names)
                self.imported_names.update(alias.asname or alias.name for alias in node.names)
            elif isinstance(node, ast.FunctionDef | ast.Lambda):
                arguments = (each.arg for each in ast.walk(node) if isinstance(each, ast.arg))
                self.globals_used |= _names(node, ast.Load) - _names(node, ast.Store) - {*arguments}
            elif isinstance(node, ast.Global):
                self.globals_used.update(node.names)


def run_paths(cell: Cell) -> Iterator[str]:
    """The files that the cell's `%run` lines name."""
    for line in RUN.findall(cell.source):
        words = re.findall(r"""\\?["'](.+?)\\?["']|(\S+)""", line)
        names = (name for name in map("".join, words) if not name.startswith("-"))
        if name := next(names, "").replace("\\\\", "/"):
            yield name if name.endswith((".py", ".ipynb")) else f"{name}.py"


def _names(node: ast.AST, use: type) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def _does_nothing(line: ast.stmt) -> bool:
    is_constant = isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
    return is_constant or isinstance(line, ast.Pass)


def _standard_forms(source: str) -> list[tuple[ast.stmt, str]] | None:
    """Each statement and its text in a standard form, without docstrings."""
    try:
        tree = parsed(source)
        for node in ast.walk(tree):
            if isinstance(node, _MAY_HAVE_A_DOCSTRING) and ast.get_docstring(node) is not None:
                del node.body[0]
        return [(node, ast.dump(node)) for node in tree.body]
    except CANNOT_COMPILE:
        return None
