"""`@exercise(…)`: its options, and what to write in place of a wrong one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from inspect import cleandoc, isclass, isfunction, signature
from textwrap import dedent
from types import ModuleType
from typing import Any

from cogito_edu.marking.cases import Case
from cogito_edu.marking.choosing_cases import Cases, Draw
from cogito_edu.marking.comparing import ASPECTS, MODES, PRINTED, RETURNED, STEPS, Comparison, Same
from cogito_edu.marking.exercise import Exercise, answer_in
from cogito_edu.marking.settings import suggestion
from cogito_edu.marking.solutions import Solution, variables_of
from cogito_edu.marking.style import Style
from cogito_edu.running.calling import Function
from cogito_edu.running.constructs import CONSTRUCTS, LIBRARY, ONE_LINE, RECURSION
from cogito_edu.running.messages import Forbidden, RunSettings
from cogito_edu.running.prompts import Topic
from cogito_edu.running.source import CANNOT_COMPILE

MAX_REPEAT = 5_000

_USUAL: Any = object()
_REPLACE_THIS = "    pass  # Replace this line with your code."

Errors = type[BaseException] | Sequence[type[BaseException]]


def exercise(
    *unnamed: object,
    cases: Draw | Iterable[Any] | None = None,
    compare: str | Sequence[str] | None = _USUAL,
    same: str | Same | None = None,
    tolerance: float | None = None,
    raises: Errors = (),
    repeat: int = 1,
    script: bool = False,
    tests: bool = False,
    variable: bool = False,
    endless: bool = False,
    starter: str = "",
    uses: Sequence[str] = (),
    forbid: Sequence[Any] = (),
    require: Sequence[Any] = (),
    replies: Mapping[str, str] | None = None,
    hints: Sequence[str] = (),
    title: str = "",
    lesson: str = "",
    **unknown: object,
) -> Callable[[Function], Exercise]:
    """Make an exercise of its solution. The docstring is the statement; the signature, the stub.

    The manual's page "Writing an exercise" shows each option.
    """
    _check(not unnamed, "Write `@exercise(cases=[…])`, with its brackets and named options.")
    for name in unknown:
        options = [
            each for each in signature(exercise).parameters if each not in ("unnamed", "unknown")
        ]
        raise TypeError(f"`{name}` is not an option. {suggestion(name, options)}")
    if tests:
        script, raises = True, AssertionError
    if cases is None and (script or variable):
        cases = [Case()]
    _check(
        callable(cases) or (isinstance(cases, Iterable) and not isinstance(cases, str | Mapping)),
        "`cases` must be a list, as in `cases=[(1,), (2,)]`, or a function of a `random.Random`.",
    )
    _check(
        type(repeat) is int and 1 <= repeat <= MAX_REPEAT,
        f"`repeat` must be a whole number from 1 to {MAX_REPEAT:,}, as in `repeat=50`.",
    )
    _check(isinstance(starter, str), '`starter` must be code in quotes: `starter="""…"""`.')
    for name, flag in {"script": script, "tests": tests, "variable": variable}.items():
        _check(type(flag) is bool, f"Write `{name}=True`. Its name is that of the solution.")
    comparison = _comparison(compare, same, tolerance, PRINTED if script else RETURNED)
    _check(
        not (script and {RETURNED, "arguments"} & {*comparison.aspects}),
        'A script returns nothing, and has no arguments. Write `compare="printed"` or '
        '`compare="files"`. The values of its steps always count.',
    )
    if script and comparison.aspects:
        aspects = () if tests and compare is _USUAL else comparison.aspects  # tests may print
        comparison = replace(comparison, aspects=(*aspects, STEPS))
    forbid, require = _listed(forbid), _listed(require)
    functions = _function_names([each for each in forbid if not isinstance(each, str)])
    forbidden = Forbidden(functions) if functions else None
    style = Style(
        tuple(map(_required, require)),
        tuple(_construct("forbid", each) for each in forbid if isinstance(each, str)),
    )
    topic = Topic(numbers=[(words, str(reply)) for words, reply in (replies or {}).items()])
    errors, hints, uses = _error_names(raises), _texts("hints", hints), _texts("uses", uses)

    def make(solution: Function) -> Exercise:
        _check(callable(solution) and cases is not None, "Put `@exercise(…)` above a `def`.")
        assert cases is not None
        name = solution.__name__
        kind = "class" if isclass(solution) else "function"
        kind = "script" if script else "variable" if variable else kind
        blanks = {"script": "# Write your program here.", "variable": f"{name} = []"}
        starter_code = dedent(starter).strip("\n").rstrip()
        made = Exercise(
            name,
            statement=cleandoc(solution.__doc__ or ""),
            run_settings=RunSettings(
                forbidden=forbidden, topic=topic, is_deterministic=repeat == 1
            ),
            solution=Solution(solution),
            cases=Cases(name, cases),
            kind=kind,
            is_tests=tests,
            heading=_heading(solution, kind),
            stub=starter_code or blanks.get(kind) or _stub(solution, kind),
            starter=_as_buggy_solution(starter_code, solution, kind),
            options=comparison,
            is_compared_by_default=compare is _USUAL and not script,
            raises=errors,
            repeat=repeat,
            endless=bool(endless),
            style=style,
            hints=tuple(hints),
            uses=tuple(uses),
            title=str(title),
            lesson=str(lesson),
        )
        # Choosing the handout's cases needs their answers, which need the finished exercise.
        made.cases.answers = lambda some: [*map(answer_in, made.references(some)[: len(some)])]
        return made

    return make


def _check(condition: object, cure: str) -> None:
    if not condition:
        raise TypeError(cure)


def _comparison(compare: Any, same: Any, tolerance: Any, usual: str) -> Comparison:
    aspects = usual if compare is _USUAL else () if compare is None else compare
    aspects = tuple(_listed(aspects))
    for aspect in aspects:
        cure = suggestion(str(aspect), ASPECTS)
        _check(aspect in ASPECTS, f"`compare` cannot be {aspect!r}. {cure}")
    _check(
        same is None or callable(same) or same in [*MODES],
        f"`same` cannot be {same!r}. {suggestion(str(same), MODES)} Or give it a function.",
    )
    _check(
        tolerance is None or (type(tolerance) in (int, float) and tolerance >= 0),
        "`tolerance` must be a number of 0 or more, as in `tolerance=0.01`.",
    )
    _check(
        aspects or (same is None and tolerance is None),
        "With `compare=None` nothing is compared. Leave out `same` and `tolerance`.",
    )
    return Comparison(aspects, same or "", tolerance)


def _error_names(raises: Any) -> tuple[str, ...]:
    kinds = _listed(raises)
    _check(
        all(isclass(kind) and issubclass(kind, BaseException) for kind in kinds),
        "`raises` must be a class of error or a tuple of them, as in `raises=ValueError`.",
    )
    return tuple(kind.__name__ for kind in kinds)


def _function_names(forbid: list[Any]) -> list[str]:
    """Name each function as "module:name". A module stands for all its public functions."""
    functions = []
    for each in forbid:
        if isinstance(each, ModuleType):
            names = getattr(each, "__all__", None) or (n for n in vars(each) if n[0] != "_")
            values = map(partial(getattr, each), names)
            functions += [v for v in values if isfunction(v) or type(v) is type(len)]
        else:
            functions.append(each)
    _check(
        all(callable(each) and getattr(each, "__module__", None) for each in functions),
        '`forbid` takes functions, modules and constructs, as in `forbid=[sorted, math, "loop"]`.',
    )
    return [f"{each.__module__}:{each.__name__}" for each in functions]


def _required(entry: Any) -> str:
    if isinstance(entry, ModuleType) or (callable(entry) and hasattr(entry, "__name__")):
        return LIBRARY + str(entry.__name__).partition(".")[0]
    return _construct("require", entry)


def _construct(option: str, name: Any) -> str:
    known = [*CONSTRUCTS, RECURSION, ONE_LINE] if option == "require" else [*CONSTRUCTS]
    _check(
        isinstance(name, str) and (name in known or (name[:1] == "." and name[1:].isidentifier())),
        f"`{option}` cannot take {name!r}. {suggestion(str(name), known)} Write a method with its "
        'dot, as in `".sort"`, and a function or a module without quotes.',
    )
    return str(name)


def _listed(option: Any) -> list[Any]:
    """One value will do for a list of it."""
    return list(option) if isinstance(option, list | tuple) else [option]


def _texts(option: str, texts: Any) -> tuple[str, ...]:
    texts = [texts] if isinstance(texts, str) else texts
    _check(
        isinstance(texts, Iterable) and all(isinstance(text, str) for text in texts),
        f'`{option}` must be a list of texts in quotes, as in `{option}=["…"]`.',
    )
    return tuple(texts)


def _stub(solution: Function, kind: str) -> str:
    """Write the stub. A class follows those of its file that it inherits from, bar exercises."""
    bases = vars(solution).get("__orig_bases__", getattr(solution, "__bases__", ()))
    own = [base for base in bases if isclass(base) and base.__module__ == solution.__module__]
    pieces = [*(_stub(base, kind) for base in own), f"{_heading(solution, kind)}\n{_REPLACE_THIS}"]
    return "\n\n\n".join(pieces)


def _heading(solution: Function, kind: str) -> str:
    if isclass(solution):
        bases = ", ".join(base.__name__ for base in solution.__bases__ if base is not object)
        return f"class {solution.__name__}({bases}):".replace("()", "")
    parameters = signature(solution).parameters.values()
    bare = signature(solution).replace(
        parameters=[each.replace(annotation=each.empty) for each in parameters],
        return_annotation=signature(solution).empty,
    )
    return f"def {solution.__name__}{bare}:" if kind == "function" else ""


def _as_buggy_solution(starter: str, solution: Function, kind: str) -> Solution | None:
    """Wrap the starter code as one more buggy solution, so that handing it in earns nothing."""
    if not starter or kind == "variable":
        return None
    try:
        code = compile(starter, "<starter>", "exec")
    except CANNOT_COMPILE:
        return None

    def run(*arguments: Any, **keywords: Any) -> Any:
        variables: dict[str, Any] = variables_of(solution) | {"__name__": "__main__"}
        variables[solution.__name__] = None
        exec(code, variables)
        answer = variables[solution.__name__]
        return answer(*arguments, **keywords) if kind in ("function", "class") else answer

    run.__wrapped__ = solution  # type: ignore[attr-defined]
    return Solution(run, RunSettings(budget=float("inf")))
