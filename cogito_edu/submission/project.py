"""A student's files put together, with the cells to run and the files that those need.

One file is the main one. Others are run before it if they answer other parts, or where it says
`%run`. Those that are imported, and the answers to parts that are scripts, go along as modules.
"""

import hashlib
import posixpath
import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from pathlib import PurePosixPath

from cogito_edu.marking.finding_the_answer import spelling
from cogito_edu.marking.sets import ExerciseSet
from cogito_edu.running.messages import Cell
from cogito_edu.running.source import places
from cogito_edu.submission.code_file import CodeFile, run_paths

# What the student's side is given of the files that are not code.
MAX_DATA_FILES = 200
MAX_DATA_BYTES = 10_000_000

_FINGERPRINT_DIGITS = 16  # folders of marks store these, so it cannot change
_RESERVED_MODULES = {*sys.stdlib_module_names, "cogito_edu"}


def script_parts(assignment: ExerciseSet) -> list[str]:
    return [name for name, part in assignment.exercises.items() if part.is_script]


def answers_in(code: CodeFile, assignment: ExerciseSet) -> dict[str, str]:
    """The parts that a file answers, each with its answer's text."""
    scripts = script_parts(assignment)
    functions = {spelling(name): text for name, text in code.functions.items()}
    answers = {part: script.source for part, script in _scripts_in(code, scripts).items()}
    for name, part in assignment.exercises.items():
        if name not in scripts and spelling(name) in functions:
            answers[name] = functions[spelling(name)]
        elif name not in scripts and not part.is_function and name in code.variables:
            answers[name] = code.variables[name]
    return answers


def name_the_only_script(code_files: Sequence[CodeFile], assignment: ExerciseSet) -> None:
    """If the whole set is one script, a lone `.py` file is its answer under any name."""
    scripts, files = script_parts(assignment), [code for code in code_files if _is_script(code)]
    if len(assignment.exercises) == len(scripts) == len(files) == 1:
        files[0].path = (files[0].folder / f"{scripts[0]}.py").as_posix()


class Project:
    """The `main` file and those of the `code_files` that it needs. Earlier files are preferred."""

    def __init__(
        self, main: CodeFile, code_files: Sequence[CodeFile], assignment: ExerciseSet
    ) -> None:
        self.main, self._assignment, self._scripts = main, assignment, script_parts(assignment)
        self._code_files = [*_written_by(main), *code_files]
        self._numbers = count(-2, -1)  # of cells that are not the main file's; -1 is the grader's
        self._modules: dict[str, Cell] = {}
        self._was_run = [main]
        self.used = [main]
        self._follow_imports(main, "")
        self.imported = self.used[1:]
        self.answers = answers_in(main, assignment)
        self.answering = [main]  # and the files that answer other parts
        self.imported_instead: list[CodeFile] = []  # those of them that cannot be run before it
        own, before = self._own_cells(), list[Cell]()
        for code in self._files_with_more_answers(code_files):
            before += self._include(code, CodeFile("", "", [*before, *own]))
        for code in self.answering:
            for part, script in _scripts_in(code, self._scripts).items():
                self._add_module(f"{part}.py", script)
        if before or self._modules:  # then a script's lines need its name
            own = [cell if cell.number else cell._replace(name=main.path) for cell in own]
        self.cells = [*before, *own, *self._modules.values()]

    @property
    def fingerprint(self) -> str:
        statements = {statement for code in self.used for statement in code.statements}
        return hashlib.sha256(ascii(sorted(statements)).encode()).hexdigest()[:_FINGERPRINT_DIGITS]

    @property
    def named_paths(self) -> set[str]:
        return {path for code in self.used for path in code.named_paths}

    def files(self, handed_in: Mapping[str, bytes]) -> dict[str, bytes]:
        """The scratch folder's files: those handed in beside the answers, and the set's own."""
        files = {name: module.source.encode() for name, module in self._modules.items()}
        for code in self.answering:
            for cell in code.written:
                files.setdefault(posixpath.normpath(cell.name), cell.source.encode())
            for path, content in handed_in.items():
                if code.folder in PurePosixPath(path).parents and path != self.main.path:
                    files.setdefault(str(PurePosixPath(path).relative_to(code.folder)), content)
        return files | self._assignment.files

    def _own_cells(self) -> list[Cell]:
        """The main file's cells, without any that are only there to be a module or a script."""
        scripts = _scripts_in(self.main, self._scripts)
        if self.main in scripts.values() and self.answers.keys() == scripts.keys():
            return []
        modules = [code for code in self.imported if not answers_in(code, self._assignment)]
        paths = {code.path for code in (*scripts.values(), *modules)}
        apart = {c.number for c in self.main.written if _path_beside(self.main, c.name) in paths}
        cells = [cell for cell in self.main.cells if cell.number not in apart]
        return list(self._with_run_files(self.main, cells))

    def _with_run_files(self, code: CodeFile, cells: Sequence[Cell]) -> Iterator[Cell]:
        for cell in cells:
            for path in run_paths(cell):
                other = self._find(path, code)
                # What the notebook writes is among its cells already.
                if other and other.file != code.file and other not in self._was_run:
                    if answers := self._new_answers(other):
                        self.answers |= answers
                        self.answering.append(other)
                    if other not in _scripts_in(other, self._scripts).values():
                        yield from self._run(other)
            yield cell

    def _run(self, code: CodeFile) -> Iterator[Cell]:
        self._was_run.append(code)
        self._use(code)
        self._follow_imports(code, "")
        cells = [cell for cell in code.cells if cell.kind == "code"]
        renumbered = [
            Cell(next(self._numbers), cell.source, name=f"{code.path}, {place}".rstrip(", "))
            for cell, place in zip(cells, places(cells), strict=True)
        ]
        return self._with_run_files(code, renumbered)

    def _new_answers(self, code: CodeFile) -> dict[str, str]:
        answers = answers_in(code, self._assignment)
        return {part: text for part, text in answers.items() if part not in self.answers}

    def _files_with_more_answers(self, code_files: Sequence[CodeFile]) -> Iterator[CodeFile]:
        """The files that answer further parts, and contradict none of the answers so far."""
        for code in sorted(code_files, key=lambda code: code not in self.used):
            answers = answers_in(code, self._assignment)
            agrees = all(self.answers.get(part, text) == text for part, text in answers.items())
            if self._new_answers(code) and agrees:
                yield code

    def _include(self, code: CodeFile, so_far: CodeFile) -> list[Cell]:
        """Add another file's answers. Returns the cells that run it, or that import them.

        `so_far` is all the code that will be run already. A script's is not among it.
        """
        new, imported_names = self._new_answers(code), so_far.imported_names
        names = [part for part in new if part not in self._scripts and part not in imported_names]
        self.answers |= new
        self.answering.append(code)
        self._use(code)
        if not names:
            return []
        if imported_names.isdisjoint(new) and not _names_clash(code, so_far):
            return list(self._run(code))
        self.imported_instead.append(code)
        module = PurePosixPath(code.path).with_suffix("").as_posix().replace("/", "_")
        self._add_module(f"{module}.py", code)
        lines = [f"{name} = __import__({module!r}).{name}" for name in names]
        return [Cell(next(self._numbers), "\n".join(lines), name=f"the import of {code.path}")]

    def _follow_imports(self, code: CodeFile, package: str) -> None:
        for path in code.module_paths:
            name = posixpath.normpath(posixpath.join(package, path)) if path[0] == "." else path
            is_own_module = name.removesuffix(".py").partition("/")[0] not in _RESERVED_MODULES
            if is_own_module and (module := self._find(path, code)) and _is_script(module):
                self._add_module(name, module)

    def _add_module(self, name: str, code: CodeFile) -> None:
        if name not in self._modules:
            self._modules[name] = Cell(next(self._numbers), code.source, "module", name)
            self._use(code)
            self._follow_imports(code, posixpath.dirname(name))

    def _find(self, path: str, asking: CodeFile) -> CodeFile | None:
        """The file at `path`: beside the main file, beside the `asking` one, or in any folder."""
        beside = [asking] if path.startswith(".") else [self.main, asking]
        for wanted in (_path_beside(code, path) for code in beside):
            if code := next((each for each in self._code_files if each.path == wanted), None):
                return code
        return next(
            (each for each in self._code_files if f"/{each.path}".endswith(f"/{path}")), None
        )

    def _use(self, code: CodeFile) -> None:
        if code not in self.used:
            self.used.append(code)


def _scripts_in(code: CodeFile, parts: Sequence[str]) -> dict[str, CodeFile]:
    """The file that answers each of these script parts: `code` itself, or one that it writes."""
    files = [code] if _is_script(code) else _written_by(code)
    by_name = {spelling(PurePosixPath(f.path).stem.replace("-", "")): f for f in files if parts}
    return {part: by_name[spelling(part)] for part in parts if spelling(part) in by_name}


def _written_by(code: CodeFile) -> list[CodeFile]:
    return [
        CodeFile(code.file, _path_beside(code, cell.name), [Cell(0, cell.source)])
        for cell in code.written
        if cell.name.endswith(".py")
    ]


def _is_script(code: CodeFile) -> bool:
    return [cell.number for cell in code.cells] == [0]


def _path_beside(code: CodeFile, path: str) -> str:
    return posixpath.normpath(code.folder / path)


def _names_clash(one: CodeFile, other: CodeFile) -> bool:
    """Whether two files define a name differently, and a function in either uses it."""
    ours, theirs = one.variables | one.functions, other.variables | other.functions
    shared = ours.keys() & theirs.keys() & (one.globals_used | other.globals_used)
    return any(ours[name] != theirs[name] for name in shared)
