"""A Jupyter teaching kit built on two card games: Cogito Solitaire and Bulgarian Solitaire."""

from importlib import import_module

# Not from `typing`: under `python -m`, what that imports may be a file in the current folder.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from cogito_edu import bulgarian, cogito, explain
    from cogito_edu.course.checking import check
    from cogito_edu.grading.batch import grade
    from cogito_edu.grading.checking import check_file
    from cogito_edu.views import plots, quiz
    from cogito_edu.views.bulgarian_board import BulgarianBoard
    from cogito_edu.views.cogito.board import CogitoBoard
    from cogito_edu.views.stepper import show, watch

__all__ = [
    "BulgarianBoard",
    "CogitoBoard",
    "bulgarian",
    "check",
    "check_file",
    "cogito",
    "explain",
    "grade",
    "plots",
    "quiz",
    "show",
    "watch",
]

# Each name loads on first use, so that marking never pays for Jupyter, NumPy or matplotlib.
_HOMES = {
    "BulgarianBoard": "views.bulgarian_board",
    "CogitoBoard": "views.cogito.board",
    "bulgarian": "bulgarian",
    "check": "course.checking",
    "check_file": "grading.checking",
    "cogito": "cogito",
    "explain": "explain",
    "grade": "grading.batch",
    "plots": "views.plots",
    "quiz": "views.quiz",
    "show": "views.stepper",
    "watch": "views.stepper",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = import_module(f"{__name__}.{_HOMES[name]}")
    return home if home.__name__.endswith(f".{name}") else getattr(home, name)


def __dir__() -> list[str]:
    return __all__
