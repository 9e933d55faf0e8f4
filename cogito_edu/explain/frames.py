"""What every explainer returns: captioned frames, as plain data."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from cogito_edu.words import counted


class Scene(Protocol):
    """What one frame shows. Its text form stands in for the picture."""

    def __str__(self) -> str: ...


class Frame(NamedTuple):
    caption: str
    scene: Scene


@dataclass(frozen=True, repr=False)
class Explainer:
    """A story told in frames. `print` it for the text, or `show` it to step through."""

    title: str
    frames: tuple[Frame, ...]
    still: Frame  # the one picture that tells the story where frames cannot be stepped through

    @property
    def summary(self) -> str:
        return self.still.caption

    def __str__(self) -> str:
        steps = (f"{n}. {caption}\n{scene}" for n, (caption, scene) in enumerate(self.frames, 1))
        return "\n\n".join([self.title, *steps])

    def __repr__(self) -> str:
        return f"<Explainer of {counted(len(self.frames), 'frame')} to show or print: {self.title}>"
