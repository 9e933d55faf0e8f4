"""Every common fault in every common format: a fault's name must not depend on how it is shown."""

from cogito_edu.running.messages import Cell
from tests.sets.program.corpus import sample

PROGRAM = """\
from random import randint, seed

def deal():
    piles = []
    while sum(piles) < 45:
        piles.append(randint(1, 45 - sum(piles)))
    return piles

def step(piles):
    return [p - 1 for p in piles if p > 1] + [len(piles)]

def final(piles):
    return sorted(piles) == list(range(1, 10))

def show(n, piles):
    FORMAT

def main():
    piles, n = deal(), 0
    show(n, piles)
    while not final(piles):
        piles = step(piles)
        n += 1
        show(n, piles)

main()
"""

FORMATS = {
    "list": "print(piles)",
    "step": 'print(f"Step {n}:" if n else "Start:", piles)',
    "now": 'print(f"[{n}] Now:" if n else "Start:", *piles)',
    "numbered": 'print(f"{n}. ", ", ".join(map(str, piles)))',
    "counter": "print(n, *piles)",
    "dashes": 'print("Next:", " - ".join(map(str, piles)))',
    "heading": 'print("Next piles:"); print(*piles)',
    "sums": 'print("Piles:", piles, "Sum:", sum(piles)); print("Turn:", n)',
    "column": 'print("Piles:", *piles, sep="\\n")',
    "cards": 'print("Step", n); [print("pile", i, [0] * p) for i, p in enumerate(piles)]',
    "twice": "print(piles); print(sorted(piles))",
    "stars": 'print("Round", n); [print("*" * p) for p in piles]',
}

_DEAL, _CHECK = "randint(1, 45 - sum(piles))", "sorted(piles) == list(range(1, 10))"
_STEP = "[p - 1 for p in piles if p > 1] + [len(piles)]"
_LOOP = "        piles = step(piles)\n        n += 1\n        show(n, piles)"

# What is expected, the text that is replaced, and what replaces it.
FAULTS = [
    ("", "", ""),
    ("start/total-not-45/15", _DEAL, "randint(1, 12)"),
    ("start/total-not-45/15", "    return piles", "    return piles + [1] * (len(piles) == 2)"),
    ("start/start-not-random/10", "deal(), 0", "[20, 5, 1, 9, 10], 0"),
    ("start/start-not-random/10", "    piles = []", "    piles = []; seed(3)"),
    (
        "start/deal-sometimes-crashes/20",
        "    return piles",
        "    randint(2, len(piles)); return piles",
    ),
    ("step/no-new-pile/10", _STEP, "[p - 1 for p in piles if p > 1]"),
    ("step/takes-from-the-new-pile/10", _STEP, "[p - 1 for p in piles + [len(piles)] if p > 1]"),
    ("step/counts-after-dropping/20", _STEP, "(s := [p - 1 for p in piles if p > 1]) + [len(s)]"),
    ("step/changes-nothing/0", "piles = step(piles)", "step(piles)"),
    ("stop/depends-on-order/17", _CHECK, "piles == list(range(1, 10))"),
    ("stop/any-nine-piles/8", _CHECK, "len(piles) == 9"),
    (
        "stop/any-consecutive-sizes/18",
        _CHECK,
        "sorted(piles) == [*range(min(piles), max(piles) + 1)]",
    ),
    ("step/no-rounds/0 stop/no-rounds/0 print/no-rounds/4 review", _CHECK, "sum(piles) == 45"),
    ("stop/never-stops/0", _CHECK, "sorted(piles) == range(1, 10)"),
    ("print/start-not-printed/11", "0\n    show(n, piles)", "0"),
    (
        "print/final-not-printed/12",
        "    show(n, piles)\n    while not final(piles):\n" + _LOOP,
        "    while not final(piles):\n        show(n, piles)\n        piles = step(piles); n += 1",
    ),
    ("print/half-done-rounds/7", "        show(n, piles)", "        show(n, piles[:-1])"),
]


def crossed(look, fault):
    verdict, old, new = FAULTS[fault]
    assert old in PROGRAM
    source = PROGRAM.replace(old, new, 1).replace("FORMAT", FORMATS[look])
    return sample(f"{look}-{fault}", verdict, [Cell(0, source)])


CROSSED = [crossed(look, fault) for look in FORMATS for fault in range(len(FAULTS))]
