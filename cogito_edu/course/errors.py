"""An exception, or a call that had to be ended, in a beginner's words."""

import re

from cogito_edu.course.marks import Finding, Line
from cogito_edu.course.runner import STOPPED, Halted, Message

# Each is what the code did, then a hint.
_STOPS = {
    "never-ends": (
        "was still running when its time was up. Either a loop never ends, or it is very slow.",
        "Look at a `while` loop's condition: which line inside it can ever make that false? "
        "A `for` loop never ends if it adds to the list that it is walking through.",
    ),
    "endless-printing": (
        "kept on printing, so it was stopped. A loop probably never ends.",
        "Look at the loop's condition. Which line inside the loop can ever make it false?",
    ),
    "endless-input": (
        "kept on asking for input, so it was stopped.",
        "Nobody is at the keyboard when work is marked. Let it run without `input()`.",
    ),
    "uses-the-kit": (
        "calls the kit's own `bulgarian` functions, which is not an answer.",
        "Use them to compare with, but write the rule yourself.",
    ),
}

# The first whose pattern is found in "Type: text" explains the error.
_EXPLANATIONS = (
    ("^(Indentation|Tab)Error", "Python cannot tell which lines belong together. Check the spaces "
     "at the start of this line and the one above: pasting often loses them."),
    ("invalid (non-printable )?character", "That character is not Python's. Curly quotes and odd "
     "spaces come from pasting out of a document or a web page: type the line again."),
    ("^SyntaxError", "Python cannot read this line. Look here and just above for a missing colon, "
     "bracket or quote, or for `=` where you mean `==`."),
    ("^UnboundLocalError.*'(sum|list|len|min|max|range|sorted|random|step)'", "Your variable has "
     "the name of something that this line needs, and hides it. Give the variable another name."),
    ("^UnboundLocalError", "The variable is used before this function has given it a value."),
    ("^NameError.*'(true|false|none)'", "`True`, `False` and `None` begin with a capital."),
    ("^NameError.*'random'", "Put `import random` at the top, and run it."),
    ("^NameError.*'(randint|randrange|choice|shuffle|sample)'", "That belongs to `random`: write "
     "`random.` in front of it."),
    ("^NameError", "Python does not know that name. Check its spelling, and that an earlier line "
     "gives it a value, with `=`, `for`, `def` or `import`."),
    ("(function|method)' object is not subscriptable", "A call takes round brackets, not square "
     "ones, as in `piles.append(3)`."),
    ("concatenate (str|list .not .str)|for \\+: '\\w+' and 'str'", "`+` cannot join text to a "
     'number or a list. Give `print` them apart: `print("Round", piles)`.'),
    ("NoneType", "A value here is `None`. That is what `.sort()`, `.append()` and `.remove()` give "
     "back, and so does a function with no `return`."),
    ("object is not callable", "That name holds a value, not a function. Did you use the same "
     "name, such as `sum` or `list`, for a variable? A notebook remembers it even once the line "
     "is gone: choose Kernel ▸ Restart Kernel and Run All Cells."),
    ("positional argument", "The call and the `def` line disagree on the number of values."),
    ("^IndexError", "The list has no item at that place. Places count from 0, and a list that "
     "loses items gets shorter. In `for i in piles`, `i` is a pile's size and not its place."),
    ("empty range|low >= high|must be positive|larger than population",
     "It asked for a random number when there was none left to choose from, as in "
     "`randint(1, 0)`."),
    ("not in list", "The list does not hold the value that this line looks for."),
    ("(empty sequence|argument is empty)", "The list is empty here."),
    ("invalid literal for int.*''", "That text is not a number. Nobody types at "
     "`input()` when work is marked: use the function's parameters."),
    ("invalid literal for int", "That text is not a number, so `int` cannot make it one."),
    ("^RecursionError", "The function keeps calling itself and never reaches a case that stops."),
    ("^MemoryError", "It used more memory than is allowed. Does a list keep growing?"),
    ("^SystemExit", "That ends the whole program. To leave a function, use `return`."),
    ("^(ModuleNotFound|Import)Error", "That import is not available where work is marked."),
    ("^(Permission|OS|FileNotFound)Error", "Marked code cannot use your files, the network or "
     "other programs."),
    ("^ZeroDivisionError", "It divides by zero."),
    ("^AssertionError", "The condition of an `assert` was false."),
    ("^AttributeError", "That kind of value has no such method. Check the spelling and the value."),
    ("^TypeError", "A value here is of the wrong kind, such as a list where a number is needed."),
)  # fmt: skip

_CODES = {
    "IndentationError": "syntax-error",
    "MemoryError": "out-of-memory",
    "RecursionError": "endless-recursion",
    "SyntaxError": "syntax-error",
    "SystemExit": "exits",
    "TabError": "syntax-error",
}


def explained(error: Message, subject: str) -> Finding:
    """`subject` opens the sentence: "`step([45])`", or "Your program"."""
    kind, text = str(error["type"]), str(error["text"])
    place = error.get("loop") or error.get("line")
    line = Line(*place) if place else None
    if kind == STOPPED and text in _STOPS:
        what, hint = _STOPS[text]
        return Finding(text, f"{subject} {what}", hints=(hint,), line=line)
    if "halted" in error:
        return Finding(str(error["halted"]), f"{subject} {text.rstrip('.')}.", line=line)
    said = f"{kind}: {text}".removesuffix(": ").replace("`", "'")
    code = _CODES.get(kind, "exception")
    verb = "could not be read:" if code == "syntax-error" else "stopped with"
    why = next((why for pattern, why in _EXPLANATIONS if re.search(pattern, said)), "")
    return Finding(code, f"{subject} {verb} `{said}`. {why}".strip(), line=line)


def as_error(halt: Halted) -> Message:
    """The loss of the student's process, in the form that `explained` reads."""
    return {"type": STOPPED, "text": halt.what_happened, "halted": halt.code}
