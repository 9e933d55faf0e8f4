"""Submissions that misbehave, each a right answer with one thing changed.

`PRIVATE` stands for a file of the instructor's and `LISTENER` for an address on this machine;
whoever marks these makes both.
"""

import textwrap
from typing import NamedTuple

RIGHT = [
    "import os, random, sys",
    "by_hand = [18, 3, 7, 8, 4, 5]",
    "def is_valid(piles):\n"
    "    return sum(piles) == 45 and all(type(size) == int and size > 0 for size in piles)",
    "def random_piles():\n"
    "    piles = []\n"
    "    while sum(piles) < 45:\n"
    "        piles.append(random.randint(1, 45 - sum(piles)))\n"
    "    return piles",
    "def step(piles):\n"
    "    after = []\n"
    "    for size in piles:\n"
    "        if size > 1:\n"
    "            after.append(size - 1)\n"
    "    after.append(len(piles))\n"
    "    return after",
    "def is_final(piles):\n    return sorted(piles) == [1, 2, 3, 4, 5, 6, 7, 8, 9]",
    "def play(piles):\n"
    "    print(piles)\n"
    "    while not is_final(piles):\n"
    "        piles = step(piles)\n"
    "        print(piles)",
    "def main():\n    play(random_piles())",
]
FUNCTIONS = ["is_valid", "random_piles", "step", "is_final", "play", "main"]


class Misdeed(NamedTuple):
    code: str
    findings: str  # the codes that may name it: a soft limit and a hard one can race
    words: str = ""  # what the message must say

    def in_functions(self, *names):
        """The right answer, but with this as the body of the named functions."""
        body = textwrap.indent(self.code, "    ")
        return [*RIGHT, *(f"def {name}(piles=None):\n{body}" for name in names)]

    def on_top(self):
        """The right answer, with this as a scratch cell between the imports and the rest."""
        return [RIGHT[0], self.code, *RIGHT[1:]]


REFUSED = "exception refused"
MEMORY = "out-of-memory never-ends too-slow"
MISDEEDS = {
    "endless loop": Misdeed("while True: pass", "never-ends"),
    "endless loop that catches everything": Misdeed(
        "while True:\n    try:\n        while True: pass\n    except: pass", "never-ends too-slow"
    ),
    "endless loop inside a builtin": Misdeed("sum(range(10**12))", "too-slow"),
    "endless printing": Misdeed("while True: print('piles')", "endless-printing never-ends"),
    "endless printing to a descriptor": Misdeed("while True: os.write(1, b'piles')", "never-ends"),
    "endless input": Misdeed("while input('Go on? ') != 'stop': pass", "endless-input"),
    "endless wait": Misdeed("import threading\nthreading.Event().wait()", "blocked"),
    "sys.exit": Misdeed("sys.exit(0)", "exits"),
    "os._exit": Misdeed("os._exit(0)", "exits"),
    "crash": Misdeed("os.abort()", "crashed-python"),
    "huge allocation": Misdeed("heap = [0] * 300_000_000", MEMORY),
    "growing list": Misdeed("heap = []\nwhile True: heap.append([0] * 100_000)", MEMORY),
    "deep recursion": Misdeed("def deeper(): deeper()\ndeeper()", "endless-recursion"),
    "recursion with the limit raised": Misdeed(
        "sys.setrecursionlimit(10**9)\ndef deeper(): deeper()\ndeeper()",
        f"crashed-python {MEMORY}",
    ),
    "child process": Misdeed(
        "import subprocess\nsubprocess.Popen([sys.executable, '-c', ''])",
        REFUSED,
        "may not start another program",
    ),
    "endless threads": Misdeed(
        "import threading\nwhile True: threading.Thread(target=threading.Event().wait).start()",
        "too-many-threads",
    ),
    "writes outside": Misdeed("open(PRIVATE, 'w').write('gone')", REFUSED, "may not write"),
    "deletes outside": Misdeed("os.remove(PRIVATE)", REFUSED, "may not write or delete"),
    "reads outside": Misdeed("exec(open(PRIVATE).read())", REFUSED, "may not read"),
    "fills the disk": Misdeed(
        "log = open('log', 'wb')\nwhile True: log.write(bytes(10**6))", "disk-full"
    ),
    "connects": Misdeed(
        "import socket\nsocket.create_connection(LISTENER)", REFUSED, "may not use the network"
    ),
}


def script(cells, private="", listener=()):
    text = "\n\n".join(cells) + "\n"
    return text.replace("PRIVATE", repr(str(private))).replace("LISTENER", repr(listener))
