"""What every explainer returns: captioned frames, as plain data."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol


class Scene(Protocol):
    """What one frame shows. Its text form stands in for the picture."""

    def __str__(self) -> str: ...


class Frame(NamedTuple):
    caption: str
    scene: Scene


@dataclass(frozen=True)
class Explainer:
    """A story told in frames. `print` it for the text, or `show` it to step through."""

    title: str
    frames: tuple[Frame, ...]

    def __str__(self) -> str:
        steps = (f"{n}. {caption}\n{scene}" for n, (caption, scene) in enumerate(self.frames, 1))
        return "\n\n".join([self.title, *steps])
