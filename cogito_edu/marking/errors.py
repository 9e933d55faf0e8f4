"""An exception, or a call that had to be ended, in a beginner's words."""

import re
import unicodedata

from cogito_edu.marking.findings import Finding
from cogito_edu.running.messages import REFUSED, STOPPED, Failure

# Each is what the code did, then a hint.
_STOPS = {
    "never-ends": (
        "was still running when its time was up. Either it never ends, or it is very slow.",
        "What has to become true for it to finish, and which line can bring that about?",
    ),
    "slow-library": (
        "spent so long inside a library, as in drawing charts, that it could not be tried.",
        "Leave out what the task does not ask for.",
    ),
    "endless-printing": (
        "kept on printing, so it was stopped.",
        "What has to become true for it to finish, and which line can bring that about?",
    ),
    "endless-input": (
        "kept on asking for input, so it was stopped.",
        "What has to happen for it to stop asking, and which line then leaves the loop?",
    ),
    "uses-a-fixture": ("has a test with a parameter, such as a fixture, so it was not tried.",),
    "forbidden-call": ("calls a function that this task does not allow.",),
    "uses-the-kit": (
        "calls the kit's own functions to do its work, which is not an answer.",
        "Use them to compare with, but write the rule yourself.",
    ),
}

# The first whose pattern is found explains the error. It is sought in "Type: text", followed by a
# line break and the line that raised it.
_EXPLANATIONS = (
    ("^(Indentation|Tab)Error", "Python cannot tell which lines belong together. Check the spaces "
     "at the start of this line and the one above: pasting often loses them."),
    ("^SyntaxError.*outside (function|loop)", "Only what is indented under it is inside."),
    (r"^SyntaxError: f-string.*(backslash|unmatched '[(\[]')", "Before Python 3.12, the braces of "
     "an f-string could hold neither its own kind of quote nor a backslash."),
    ("^SyntaxError", "Python cannot read this line. The cause can also lie just above it."),
    (r"^UnboundLocalError.*'(sum|list|len|min|max|range|sorted|random)'.*\n.*\b\1(\(|\.rand)",
     "Your variable has the name of something that this line needs, and hides it. Give the "
     "variable another name."),
    ("^UnboundLocalError", "The variable is used before this function has given it a value."),
    ("^NameError.*'(true|false|none)'", "`True`, `False` and `None` begin with a capital."),
    ("^NameError.*'random'", "Put `import random` at the top, and run it."),
    ("^NameError.*'(randint|randrange|shuffle)'", "That belongs to `random`: write "
     "`random.` in front of it."),
    ("^NameError", "Python does not know that name. Check its spelling, and that an earlier line "
     "gives it a value, with `=`, `for`, `def` or `import`."),
    ("(function|method)' object is not subscriptable", "A function is used here as if it were a "
     "list. To call one, write round brackets after its name."),
    ("^TypeError.*'(function|method|builtin_function_or_method)'", "A function is used here as if "
     "it were its result. A function runs only when its name is followed by round brackets."),
    (r"(concatenate (str|list .not .str)|for \+: '\w+' and 'str').*\n.*\bprint\(", "`+` cannot "
     'join text to a number or a list. Give `print` them apart, as in `print("Total", 3)`, or use '
     "`str(3)`."),
    (r"concatenate (str|list .not .str)|for \+=?: '\w+' and 'str'", "`+` cannot join text to a "
     'number or a list. `int("3")` makes a number of text, and `str(3)` text of a number.'),
    ("^(Type|Attribute)Error.*NoneType", "A value here is `None`."),
    ("^TypeError.*object is not callable", "Round brackets follow something that is not a "
     "function."),
    ("^TypeError.*positional argument", "The call and the function disagree on the number of "
     "values."),
    ("^IndexError.*empty", "There are no items here to take."),
    ("^IndexError", "There is no item at that place. Places count from 0, so the last is one "
     "less than the length."),
    ("^KeyError", "Nothing is stored under that key."),
    ("^EOFError", "It asked for more input than was typed."),
    ("^ValueError.*(empty range|low >= high|Upper bound must be|larger than population)",
     "It asked for a random number when there was none left to choose from."),
    ("^ValueError.*not in list", "The list does not hold the value that this line looks for."),
    ("^ValueError.*(empty sequence|argument is empty)", "There are no items here to choose from."),
    ("^ValueError: invalid literal for int", "That text is not a whole number, so `int` cannot "
     "make it one."),
    ("^RecursionError", "Calls went on inside calls, deeper than Python allows. Which call "
     "should end without making another?"),
    ("^StopIteration", "`next` asked for an item when there were no more."),
    ("^JSONDecodeError", "The text that it read is not JSON. An empty text is not."),
    ("^TypeError: exceptions must derive", "Only an error, such as `ValueError`, can be raised."),
    ("^MemoryError", "It used more memory than is allowed. Does a list keep growing?"),
    ("^SystemExit", "That ends the whole program. To leave a function, use `return`."),
    ("^(ModuleNotFound|Import)Error", "That import is not available where work is marked."),
    ("^FileNotFoundError", "There is no file of that name where the work is marked."),
    ("^PermissionError", "Marked code cannot use the network, other programs, or files outside "
     "its own folder."),
    ("^ZeroDivisionError", "It divides by zero."),
    ("^AssertionError", "The condition of an `assert` was false."),
    ("^AttributeError", "That kind of value has nothing of that name."),
    ("^TypeError", "A value here is of the wrong kind for what is done with it."),
)  # fmt: skip

_CODES = {
    "IndentationError": "syntax-error",
    "MemoryError": "out-of-memory",
    "RecursionError": "endless-recursion",
    "SyntaxError": "syntax-error",
    "SystemExit": "exits",
    "TabError": "syntax-error",
}

# What to type for characters that Unicode does not count as another form of Python's own.
_LOOKALIKES = dict(zip("“”„‘’´−–—×÷。、【】《》", "\"\"\"'''---*/.,[]<>", strict=True))  # noqa: RUF001
_LOOKALIKES |= {"≤": "<=", "≥": ">=", "≠": "!="}

_NEEDS_A_SCREEN = re.compile(r"^TclError|^(ModuleNotFound|Import)Error.*(tkinter|turtle|libtk)")
_AT_ANY_LINE = {"never-ends", "slow-library"}  # so the line where they come says nothing
# The grader cannot say what these should cost: a typo, or something that only it lacks.
_FOR_A_PERSON = re.compile(
    "(Syntax|Indentation|Tab|ModuleNotFound)Error|Stopped: (slow-library|uses-a-fixture)"
)


def explained(failure: Failure, subject: str = "") -> Finding:
    """Explain a failure. `subject`, such as "Your code", opens the sentence if no call will."""
    said = failure.said
    hints: tuple[str, ...] = ()
    if _NEEDS_A_SCREEN.match(said):
        text = f"{subject} opens a window, and a window cannot be marked."
        return Finding("opens-a-window", text.strip(), "doubt", line=failure.line)
    if failure.halted:
        code, text = failure.halted, f"{failure.text.rstrip('.')}."
    elif failure.kind == STOPPED and failure.text in _STOPS:
        code, text, hints = failure.text, _STOPS[failure.text][0], _STOPS[failure.text][1:]
    elif failure.kind == REFUSED:
        code, why = "exception", said.removeprefix(f"{REFUSED}: ").rstrip(".")
        text = f"stopped, as the working code in place of yours refused what it was given: `{why}`."
    else:
        code = _CODES.get(failure.kind, "exception")
        verb = "could not be read:" if code == "syntax-error" else "stopped with"
        sentences = f"{verb} `{said}`.", _explanation(said, failure), _way_there(failure)
        text = " ".join(filter(None, sentences))
    return Finding(
        code,
        f"{subject} {text}".strip(),
        "doubt" if _FOR_A_PERSON.match(said) else "fault",
        hints,
        line=failure.loop if failure.text in _AT_ANY_LINE else failure.loop or failure.line,
    )


def _explanation(said: str, failure: Failure) -> str:
    if odd := re.match(r"SyntaxError: invalid .*character .*U\+([0-9A-F]{4,5})\b", said):
        return _about_character(chr(int(odd[1], 16)))
    evidence = f"{' '.join(said.splitlines())}\n{failure.line.text if failure.line else ''}"
    return next((why for pattern, why in _EXPLANATIONS if re.search(pattern, evidence)), "")


def _about_character(character: str) -> str:
    usual = _LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character)
    pasted = "which can come from another keyboard or from pasting out of a document"
    if usual == " ":
        return f"That is a special kind of space, {pasted}. Type the line again."
    if not character.isprintable():
        return "That character cannot be seen. Delete the line, and type it again."
    if not usual.isascii():
        return f"Python allows `{character}` only between quotes or in a comment."
    if unicodedata.east_asian_width(character) in ("F", "W"):
        return (
            f"`{character}` is a full-width character, as a Chinese or Japanese keyboard types. "
            f"Switch it to English, and type `{usual}`."
        )
    return f"Python cannot read `{character}`, {pasted}. Type `{usual}` in its place."


def _way_there(failure: Failure) -> str:
    """Name the calls that led to the error, as one of them may have passed a wrong value."""
    calls = [line.quoted for line in failure.callers]
    return f"Python got there through {', then '.join(calls)}." if calls else ""
