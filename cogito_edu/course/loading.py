"""Loading a handed-in file into a runner, one top-level statement at a time."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from cogito_edu.course.errors import as_error
from cogito_edu.course.marks import Cell
from cogito_edu.course.runner import STOPPED, Halted, Message, Runner

SPARE_SECONDS = 2.0  # for all the statements that never end
IMPORT_SECONDS = 8.0
LEAST_SECONDS = 0.05
MAX_STATEMENTS = 2_000


@dataclass
class Statement:
    """A top-level statement, and how it went."""

    defines: list[str]
    line: list[Any]  # the fields of a `Line`
    is_definition: bool
    is_stub: bool
    error: Message | None
    printed: str = ""

    @property
    def is_too_early(self) -> bool:
        return self.error is not None and self.error["type"] == "NameError" and bool(self.defines)


class Loader:
    """Runs the statements in order. One that fails is noted and passed over."""

    def __init__(self, cells: Sequence[Cell], runner: Runner, seed: int, lent: Collection[str]):
        self._cells, self._runner, self._seed, self._lent = cells, runner, seed, list(lent)
        self._spare = SPARE_SECONDS
        self._done: list[int] = []
        self.is_loaded = False
        try:
            self.statements = [Statement(*fields) for _, *fields in self._read()]
        except Halted as halt:
            self._cells = []
            self.statements = [Statement([], [], False, False, as_error(halt))]
        self._run_all()

    def reload(self) -> None:
        """After a halt, repeat what went well in the fresh process."""
        if not self.is_loaded:
            self._read()
            for number in self._done:
                self._ask(number)

    def put_back(self, name: str) -> Statement | None:
        """Define a function again if later scratch work took its name. Returns that statement."""
        givers = [number for number in self._done if name in self.statements[number].defines]
        definitions = [number for number in givers if self.statements[number].is_definition]
        if not definitions or definitions[-1] == givers[-1]:
            return None
        self._run(definitions[-1])
        return self.statements[givers[-1]]

    def _read(self) -> list[list[Any]]:
        reply = self._runner.ask({"do": "read", "cells": self._cells}, 3.0)
        self.is_loaded = True
        return list(reply["statements"])

    def _run_all(self) -> None:
        defined: set[str] = set()
        for number, statement in enumerate(self.statements):
            # A second copy of a handout cell must not wipe out the answer above it.
            is_spare_stub = statement.is_stub and defined.issuperset(statement.defines)
            has_time = number < MAX_STATEMENTS and self._spare > LEAST_SECONDS
            if not statement.error and not is_spare_stub and (has_time or statement.defines):
                self._run(number)
                defined.update(() if statement.error else statement.defines)
        # Cells may have been run in another order than they lie in.
        for _ in range(2):
            for number, statement in enumerate(self.statements[:MAX_STATEMENTS]):
                if statement.is_too_early:
                    self._run(number)

    def _run(self, number: int) -> None:
        statement = self.statements[number]
        if self._spare < LEAST_SECONDS / 4 and not statement.is_definition:
            return
        try:
            self.reload()
            outcome = self._ask(number)
            statement.error, statement.printed = outcome.get("error"), str(outcome["printed"])
        except Halted as halt:
            self.is_loaded = False
            statement.error = as_error(halt)
        if not statement.error:
            self._done.append(number)
        elif statement.error["type"] in {STOPPED, "MemoryError"}:
            statement.error["line"] = statement.error.get("line") or statement.line
            if statement.error["text"] != "uses-the-kit":
                self._spare /= 4 if "halted" in statement.error else 2

    def _ask(self, number: int) -> Message:
        seconds = max(self._spare / 2, LEAST_SECONDS)
        if number in self._done:
            seconds = SPARE_SECONDS
        request = {"statement": number, "seconds": seconds, "seed": self._seed + number}
        backstop = (
            IMPORT_SECONDS if "import" in str(self.statements[number].line) else seconds + 0.7
        )
        return self._runner.ask({"do": "run", "lent": self._lent, **request}, backstop)
