"""A set with an exercise of each kind, and right and wrong answers to them."""

from tests.grading.handing_in import write

EXERCISES = '''import datetime
import random

import tariff

from cogito_edu import Case, exercise


@exercise(cases=[(2,), (0,), (-1,), Case(1e6, hidden=True)], raises=ValueError, tolerance=0.01)
def root(x):
    """Return the square root.

    >>> root(9)
    3.0
    >>> root(-4)
    Traceback (most recent call last):
    ValueError: negative
    """
    if x < 0:
        raise ValueError("negative")
    return x**0.5


@root.rule
def says_why(call):
    """Its error has a message."""
    return call.error and not str(call.error) and "Say why."


def pairs(rng):
    return [Case(typed=[str(rng.randint(1, 99)), "4"]) for _ in range(9)]


@exercise(cases=pairs, script=True, same="numbers")
def add_two():
    """Ask for two numbers and print their sum."""
    print("The sum is", int(input("First: ")) + int(input("Second: ")))


@add_two.mistake("`input` gives text.")
def joins_the_texts():
    """It puts the two side by side."""
    print(input() + input())


@exercise(cases=[Case(typed=["Ada", "Bo"], argv=["Hi"]), Case(typed=[], argv=["Oh"])], script=True)
def greet():
    """Greet each name, until the input ends."""
    import sys

    print("Welcome")
    while True:
        try:
            print(sys.argv[1], input("Name: "))
        except EOFError:
            break


def doubled(text):
    return text * 2


@exercise(cases=[Case(typed=["a"]), Case(typed=["b"]), Case(steps=["doubled('c')"])], script=True)
def menu():
    """Show a menu, and double each choice until the input ends."""
    print("Menu")
    try:
        while True:
            print(doubled(input("Choice: ")))
    except EOFError:
        print("Bye")


@exercise(cases=[Case("a.txt", files={"a.txt": text}) for text in ("hé\\n", "")], compare="files")
def shout(path):
    """Write the file's text in capitals to `out.txt`."""
    with open(path) as source, open("out.txt", "w") as out:
        out.write(source.read().upper())


class Overdrawn(Exception):
    pass


def uses_of_an_account(rng):
    steps = ["a.deposit(5)", "a.balance", "a.withdraw(99)", "print(a)", "a.balance"]
    return [Case(steps=[f"a = Account({rng.randrange(50)})", *steps]) for _ in range(4)]


@exercise(cases=uses_of_an_account, raises=Overdrawn)
class Account:
    """An account."""

    def __init__(self, balance):
        self.balance = balance

    def deposit(self, amount):
        self.balance += amount

    def withdraw(self, amount):
        if amount > self.balance:
            raise Overdrawn
        self.balance -= amount

    def __str__(self):
        return f"${self.balance}"


START = 3


@exercise(cases=[Case(steps=["START"]), Case(steps=["g = down(START)", "next(g)", "list(g)"])])
def down(n):
    """Count down."""
    yield from range(n, 0, -1)


@exercise(cases=[(2,), (20,)], compare=None, repeat=50)
def roll(dice):
    """Return a list of that many dice rolls."""
    return [random.randint(1, 6) for _ in range(dice)]


FACES = range(1, 7)


@roll.criterion(2)
def in_range(calls):
    """Every die shows 1 to 6."""
    return all(n in FACES for call in calls for n in call.value)


@roll.criterion(1)
def as_many_as_the_solution(calls):
    """There is a number for each die."""
    return all(len(call.value) == len(roll(*call.arguments)) for call in calls)


@exercise(cases=[([3, 1, 2],), ([],), ([2, 1],)], compare="arguments", forbid=[sorted])
def in_order(items):
    """Sort the list where it is."""
    items.sort()


@exercise(cases=[(1,), (3,)], compare="printed", same="exactly")
def stairs(height):
    """Print stairs."""
    for row in range(1, height + 1):
        print(" " * (height - row) + "#" * row)


@exercise(cases=[("ab",), ("ba",), Case("b", keywords={"start": 2})], same="exactly")
def tally(text, start=0):
    """Count the letters, in the order in which they come."""
    return {letter: start + text.count(letter) for letter in text}


@exercise(cases=[("a",), ("b",), ("z",)], same=lambda got, right: got.lower() == right.lower())
def price(word):
    """Look the word up in `words.txt`."""
    with open("words.txt") as file:
        return f"{word in file.read().split()} {tariff.RATE}"


@exercise(cases=[(n,) for n in range(8)], starter="def half(n):\\n    return n // 2 + (n == 7)")
def half(n):
    """Mend it."""
    return n // 2


@exercise(cases=[([n, n + 2],) for n in range(6)], uses=["half"])
def halves(numbers):
    """Halve each."""
    return [half(n * 100) for n in numbers]


@exercise(cases=[Case(seed=n, today=f"2030-01-0{n}") for n in (1, 2)], require=[random, "+"])
def lucky_day():
    """Add a random number from 1 to 99 to the day of the month."""
    return datetime.date.today().day + random.randint(1, 99)


@exercise(cases=[Case(files={"sums.py": f"TWO = {n}"}) for n in (2, 3)], tests=True)
def test_sums():
    """Test that `sums.TWO` is 2."""
    import sums

    assert sums.TWO == 2
'''
PARTS = [
    "root",
    "add_two",
    "greet",
    "menu",
    "shout",
    "Account",
    "down",
    "roll",
    "in_order",
    "stairs",
    "tally",
    "price",
    "half",
    "halves",
    "lucky_day",
    "test_sums",
]
FILES = {"words.txt": "a b\n", "tariff.py": "RATE = 'High'\n"}
SCRIPTS = ("add_two", "greet", "menu", "test_sums")

RIGHT = {
    "root": "import math\ndef root(x):\n    return round(math.sqrt(x), 2)",
    "add_two": "a = int(input('a? '))\nb = int(input('b? '))\nprint(f'Total: {a + b}.')",
    "greet": "import sys\nprint('Welcome ')\nfor line in sys.stdin:\n"
    "    print(sys.argv[1], line.strip())\nsys.exit()",
    "menu": "def doubled(t):\n    return t + t\nif __name__ == '__main__':\n    try:\n"
    "        print(doubled(input('Menu\\n> ')))\n        input('> ')\n"
    "    except EOFError:\n        print()\n    print('Bye')",
    "shout": "def shout(path):\n    open('out.txt', 'w').write(open(path).read().upper())",
    "Account": "class Overdrawn(ValueError):\n    pass\nclass Account:\n"
    "    def __init__(self, start):\n        self.balance = start\n"
    "    def deposit(self, n):\n        self.balance += n\n"
    "    def withdraw(self, n):\n        if n > self.balance:\n            raise Overdrawn(n)\n"
    "        self.balance -= n\n    def __repr__(self):\n        return '$' + str(self.balance)",
    "down": "START = 3\ndef down(n):\n    while n:\n        yield n\n        n -= 1",
    "roll": "import random\ndef roll(dice):\n    return random.choices(range(1, 7), k=dice)",
    "in_order": "def in_order(items):\n    items.sort()\n    return items",
    "stairs": "def stairs(h):\n    for n in range(h):\n        print(('#' * (n + 1)).rjust(h))",
    "tally": "def tally(text, start=0):\n    return {c: text.count(c) + start for c in text}",
    "price": "from tariff import RATE\ndef price(word):\n"
    "    return f\"{word in open('words.txt').read()} {RATE}\".upper()",
    "half": "def half(n):\n    return int(n / 2)",
    "halves": "def halves(numbers):\n    return [half(100 * n) for n in numbers]",
    "lucky_day": "import random\nfrom datetime import datetime\n"
    "def lucky_day():\n    return random.randrange(99) + 1 + datetime.now().day",
    "test_sums": "from sums import TWO\ndef test_two():\n    assert TWO == 1 + 1",
}


def write_set(folder):
    points = "".join(f"{part} = 30\n" for part in PARTS)
    settings = f'lessons = []\nexercises = ["kinds.py"]\nfiles = {[*FILES]}\n[points]\n{points}'
    return write(folder, {"set.toml": settings, "kinds.py": EXERCISES, **FILES})


def as_files(answers):
    """One file with the functions, and a file for each script."""
    functions = "\n\n".join(code for part, code in answers.items() if part not in SCRIPTS)
    scripts = {f"{part}.py": answers[part] for part in SCRIPTS if part in answers}
    return {"work.py": functions + "\n", **scripts}
