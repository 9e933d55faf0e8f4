"""An exception, or a call that had to be ended, in a beginner's words."""

import re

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
        "Nobody is at the keyboard when work is marked. Let it run without asking.",
    ),
    "uses-the-kit": (
        "calls the kit's own functions to do its work, which is not an answer.",
        "Use them to compare with, but write the rule yourself.",
    ),
}

# The first whose pattern is found in "Type: text" explains the error.
_EXPLANATIONS = (
    ("^(Indentation|Tab)Error", "Python cannot tell which lines belong together. Check the spaces "
     "at the start of this line and the one above: pasting often loses them."),
    ("invalid (non-printable )?character", "That character is not Python's. Curly quotes and odd "
     "spaces come from pasting out of a document or a web page: type the line again."),
    ("^SyntaxError.*outside (function|loop)", "Only what is indented under it is inside."),
    ("^SyntaxError: f-string", "Before Python 3.12, the braces of an f-string could hold neither "
     "its own kind of quote nor a backslash."),
    ("^SyntaxError", "Python cannot read this line. The cause can also lie just above it."),
    ("^UnboundLocalError.*'(sum|list|len|min|max|range|sorted|random)'", "Your variable has "
     "the name of something that this line needs, and hides it. Give the variable another name."),
    ("^UnboundLocalError", "The variable is used before this function has given it a value."),
    ("^NameError.*'(true|false|none)'", "`True`, `False` and `None` begin with a capital."),
    ("^NameError.*'random'", "Put `import random` at the top, and run it."),
    ("^NameError.*'(randint|randrange|shuffle)'", "That belongs to `random`: write "
     "`random.` in front of it."),
    ("^NameError", "Python does not know that name. Check its spelling, and that an earlier line "
     "gives it a value, with `=`, `for`, `def` or `import`."),
    ("(function|method)' object is not subscriptable", "A function is used here as if it were a "
     "list. To call one, write round brackets after its name."),
    ("concatenate (str|list .not .str)|for \\+: '\\w+' and 'str'", "`+` cannot join text to a "
     'number or a list. Give `print` them apart, as in `print("Total", 3)`, or use `str(3)`.'),
    ("NoneType", "A value here is `None`."),
    ("object is not callable", "Round brackets follow something that is not a function."),
    ("positional argument", "The call and the function disagree on the number of values."),
    ("^IndexError", "There is no item at that place. Places count from 0, so the last is one "
     "less than the length."),
    ("empty range|low >= high|Upper bound must be|larger than population",
     "It asked for a random number when there was none left to choose from."),
    ("not in list", "The list does not hold the value that this line looks for."),
    ("(empty sequence|argument is empty)", "There are no items here to choose from."),
    ("invalid literal for int", "That text is not a whole number, so `int` cannot make it one."),
    ("^RecursionError", "Calls went on inside calls, deeper than Python allows."),
    ("^MemoryError", "It used more memory than is allowed. Does a list keep growing?"),
    ("^SystemExit", "That ends the whole program. To leave a function, use `return`."),
    ("^(ModuleNotFound|Import)Error", "That import is not available where work is marked."),
    ("^(Permission|FileNotFound)Error", "Marked code cannot use your files, the network or "
     "other programs."),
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


_AT_ANY_LINE = {"never-ends", "slow-library"}  # so the line where they come says nothing
# The grader cannot say what these should cost: a typo, or something that only it lacks.
_FOR_A_PERSON = re.compile("^(Syntax|Indentation|Tab|ModuleNotFound)Error|^Stopped: slow-library")


def explained(failure: Failure, subject: str = "") -> Finding:
    """`subject` opens the sentence, as "Your code" does. Leave it out where a call will."""
    said = f"{failure.kind}: {failure.text}".removesuffix(": ").replace("`", "'")
    hints: tuple[str, ...] = ()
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
        why = next((why for pattern, why in _EXPLANATIONS if re.search(pattern, said)), "")
        text = f"{verb} `{said}`. {why}"
    return Finding(
        code,
        f"{subject} {text}".strip(),
        "doubt" if _FOR_A_PERSON.match(said) else "fault",
        hints,
        line=failure.loop if failure.text in _AT_ANY_LINE else failure.loop or failure.line,
    )
