"""The instructor's code, a solution or a buggy one, and the records of what it does."""

import sys
from collections.abc import Sequence
from inspect import unwrap
from types import ModuleType
from typing import Any

from cogito_edu.marking.cases import Case
from cogito_edu.running.calling import Function, run_cases
from cogito_edu.running.limits import Limits
from cogito_edu.running.messages import Record, RunCases, RunSettings, Target

ALL_OUTPUT = 1_000_000  # characters, which is more than a call may print

# Validation has seen each call end within a second, so this only guards against a loaded machine.
_UNHURRIED = RunSettings(seconds=30.0, budget=float("inf"))


class Solution:
    """A function and its cached records. In a handout there are only the records."""

    def __init__(self, function: Function | None, run_settings: RunSettings = _UNHURRIED) -> None:
        self.function, self.run_settings = function, run_settings
        self.first_seed = 0
        self.known: dict[str, list[Record]] = {}  # for a case's key, a record for each repeat

    def records(self, target: Target, cases: Sequence[Case], repeat: int = 1) -> list[list[Record]]:
        """Return each case's records, one a repeat. Cases after one that was stopped have none."""
        if missing := [case for case in cases if self.function and case.key not in self.known]:
            records = self.run(target, missing * repeat, self.first_seed + len(self.known) * repeat)
            for place, case in enumerate(missing):
                self.known[case.key] = records[place :: len(missing)]
        return [self.known.get(case.key, []) for case in cases]

    def run(self, target: Target, cases: Sequence[Case], seed: int = 0) -> list[Record]:
        """Run the cases as a student's are run, but in this process and with no made-up replies."""
        assert self.function
        namespace = variables_of(self.function)
        answer = self.function() if target.kind == "variable" else self.function
        data = [{"typed": [], **case.data} for case in cases]
        records: list[Record] = []
        while len(records) < len(data) and not (records and records[-1].was_ended):
            rest, first = data[len(records) :], seed + len(records)
            request = RunCases(target, rest, first, self.run_settings, ALL_OUTPUT)
            with Limits(namespace, self.run_settings._replace(is_deterministic=True)) as limits:
                records += run_cases(answer, namespace, limits, request)
        return records


def variables_of(code: Function) -> dict[str, Any]:
    """Return the global variables of the file that a function or a class is in."""
    own: dict[str, Any] | None = getattr(unwrap(code), "__globals__", None)
    return vars(sys.modules[code.__module__]) if own is None else own


def imports_of(code: Function) -> dict[str, str]:
    """The modules and library functions in its file, each as "module:attribute"."""
    found = {}
    for name, value in variables_of(code).items():
        module, attribute = getattr(value, "__module__", ""), getattr(value, "__name__", "")
        if isinstance(value, ModuleType):
            found[name] = f"{attribute}:"
        elif attribute and getattr(sys.modules.get(str(module)), attribute, None) is value:
            found[name] = f"{module}:{attribute}"
    return {name: path for name, path in found.items() if not path.startswith("cogito_edu")}
