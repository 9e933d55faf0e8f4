"""What every explainer returns: captioned frames, as plain data."""

from dataclasses import dataclass
from typing import NamedTuple

from cogito_edu.words import counted


class Frame(NamedTuple):
    caption: str
    scene: object  # what `views/` draws; `str` gives it as text


@dataclass(frozen=True, repr=False)
class Explainer:
    """A sequence of captioned frames. `print` it for the text, or `show` it to step through."""

    title: str
    frames: tuple[Frame, ...]
    still: Frame  # the summary, shown where frames cannot be stepped through

    @property
    def summary(self) -> str:
        return self.still.caption

    def __str__(self) -> str:
        steps = (f"{n}. {caption}\n{scene}" for n, (caption, scene) in enumerate(self.frames, 1))
        return "\n\n".join([self.title, *steps])

    def __repr__(self) -> str:
        return f"<Explainer of {counted(len(self.frames), 'frame')} to show or print: {self.title}>"
