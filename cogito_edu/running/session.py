"""One student's variables, and the answer to each request about them.

In a notebook a session shares the kernel. In the grader it has a process to itself, and the judge
is in another.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from cogito_edu.running import inspecting, messages
from cogito_edu.running.batches import run_batches
from cogito_edu.running.calling import prepared_case, run_cases
from cogito_edu.running.environment import preload_libraries, restored_logging
from cogito_edu.running.forbidden import guards_in
from cogito_edu.running.limits import Limits
from cogito_edu.running.loading import Loader, Modules, Script
from cogito_edu.running.messages import Cell, Line, Loaded, Request, RunSettings, Target
from cogito_edu.running.notebook_stubs import patch_notebook
from cogito_edu.running.patching import Patches, refilled_afterwards
from cogito_edu.running.stand_ins import function_of
from cogito_edu.running.statements import Compiled, Step
from cogito_edu.running.wire import Message, received

# What a file prints as it loads earns no marks, so only this many pieces and characters are kept.
_MAX_PIECES, _MAX_TEXT = 500, 5_000


class StudentSession:
    """Answers requests about a running notebook's variables, or else about a file that it loads."""

    def __init__(self, namespace: dict[str, Any] | None = None) -> None:
        self._is_live = namespace is not None
        self.namespace: dict[str, Any] = (
            {"__name__": "__main__"} if namespace is None else namespace
        )
        self._cells: Sequence[Cell] = ()
        self._work = Compiled([])

    def ask(self, request: Message, seconds: float) -> Message:
        """Answer as a `Runner` does. In this process, nothing can enforce `seconds`."""
        return self.answer(request)

    def answer(self, request: Message) -> Message:
        with Patches() as patches:
            if not self._is_live:
                patch_notebook(patches)
            return {"reply": self._reply(received(request))}

    def _reply(self, request: Request) -> object:
        match request:
            case messages.Read():
                self._cells, self._work = request.cells, Compiled(request.cells)
                return self._work.outline
            case messages.Load():
                preload_libraries(self._work.outline.imports)
                return self._load(request)
            case messages.Look():
                if request.name.endswith(".py"):
                    steps = self._work.modules.get(request.name.removesuffix(".py"))
                    return messages.Found(steps is not None, is_empty=not steps)
                return inspecting.look(self.namespace, request.name)
            case messages.ListNames():
                return inspecting.kinds_in(self.namespace)
            case messages.ListConstructs():
                return self._constructs(request.target, request.without)
            case messages.RunCases():
                with self._calling(request.target, request.run_settings) as (answer, limits):
                    return run_cases(answer, self.namespace, limits, request)
            case messages.RunBatches():
                with self._calling(Target(request.name), request.run_settings) as (answer, limits):
                    return run_batches(answer, limits, request)
            case messages.Trace():
                from cogito_edu.running.observing import observe

                with (
                    self._calling(request.target, request.run_settings) as (answer, limits),
                    prepared_case(answer, self.namespace, limits, request) as call,
                ):
                    shared = inspecting.shared_between_calls(self.namespace, request.target.name)
                    return observe(call, limits, shared)
            case messages.RunProgram():
                from cogito_edu.running.program import run_program

                preload_libraries(self._work.outline.imports)
                return run_program(self._cells, request)

    def _constructs(self, target: Target, without: Sequence[str]) -> dict[str, Line]:
        from cogito_edu.running.constructs import constructs_in
        from cogito_edu.running.listing import global_names

        if target.kind == "script":  # the code of one statement is enough to find the whole file
            return constructs_in([c for _, c in self._work.modules[target.name] if c][:1], {})
        codes = inspecting.reached_from(self.namespace, target.name, without, global_names)
        return constructs_in(codes, self.namespace)

    def _load(self, request: messages.Load) -> Loaded:
        locations = set(request.locations)
        steps = [step for step in self._work.steps if step[0].location in locations]
        with (
            Limits(self.namespace, request.run_settings, self._work.constants) as limits,
            Modules(self._work.modules, {}, {}).importable(),
        ):
            limits.reseed(request.seed)
            loader = Loader(self.namespace, limits, hurries=True)
            failures = loader.run([[step] for step in steps])
            taken = list(self._taken_names(steps))
            loader.run([[definition] for _, definition, _ in taken])
        printed = [(location, text[:_MAX_TEXT]) for location, text in loader.printed[:_MAX_PIECES]]
        return Loaded(failures, printed, [(name, line) for name, _, line in taken], loader.prompted)

    def _taken_names(self, steps: list[Step]) -> Iterator[tuple[str, Step, Line]]:
        """Yield each function or import that a later line overwrote, as `for name in …` does."""
        definitions: dict[str, Step] = {}
        takers: dict[str, Line] = {}
        for statement, code in steps:
            for name in statement.defines:
                if statement.kind == "definition":
                    definitions[name] = statement, code
                    takers.pop(name, None)
                elif name in definitions:
                    takers[name] = statement.line
        for name, line in takers.items():
            value = self.namespace.get(name)
            if not callable(value) and not isinstance(value, ModuleType):
                yield name, definitions[name], line

    @contextmanager
    def _calling(self, target: Target, run_settings: RunSettings) -> Iterator[tuple[Any, Limits]]:
        """Yield the answer and its limits, with the stand-ins in place. Then undo all changes."""
        namespace, before = self.namespace, dict(self.namespace)
        is_script = target.kind == "script"
        try:
            stand_ins = {n: function_of(each) for n, each in run_settings.stand_ins.items()}
            namespace.update(stand_ins)
            seeds = (
                self._work.constants
                if is_script
                else inspecting.literals_in(namespace, target.name)
            )
            modules = Modules(self._work.modules, {}, stand_ins)
            with (
                refilled_afterwards(
                    inspecting.shared_between_calls(namespace, target.name).values()
                ),
                Limits(namespace, run_settings, seeds) as limits,
                restored_logging(starts_empty=is_script),
                modules.importable(),
            ):
                script = Script(modules, target.name, guards_in(namespace), target.is_tests)
                yield script if is_script else namespace[target.name], limits
        finally:
            for name in namespace.keys() - before.keys():
                del namespace[name]
            namespace.update(before)
