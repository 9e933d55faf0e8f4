"""Keeping a game in a file, without ever writing over something else."""

from os import PathLike
from pathlib import Path

from cogito_edu.cogito import saves
from cogito_edu.cogito.game import Game
from cogito_edu.cogito.saves import Save


class Autosave:
    """A file that is rewritten only while it holds what was last read from it or written to it."""

    def __init__(self, path: str | PathLike[str]) -> None:
        if not isinstance(path, str | PathLike):
            raise ValueError(f'`save` is the name of a file, such as "game.json", not {path!r}.')
        self.path = Path(path).expanduser().absolute()
        self._known: bytes | None = None

    def resume(self) -> Save | None:
        """Read the saved game, or return None if there is no file yet."""
        if not self.path.exists():
            self.path.parent.stat()  # raises if the folder is mistyped
            return None
        try:
            with saves.reporting_damage(self.path):
                save = saves.read(self.path)
                Game.from_save(save)  # only the rules can tell that every turn is legal
        except ValueError as error:
            advice = "The file was left as it is. Move it away, or save under another name."
            raise ValueError(f"{error} {advice}") from None
        self._known = self.path.read_bytes()
        return save

    def write(self, save: Save) -> None:
        if self.path.exists() and self.path.read_bytes() != self._known:
            raise ValueError(
                f"{self.path.name} was changed by something else, and is left as it is. "
                "Run the cell again to open it."
            )
        saves.write(self.path, save)
        self._known = self.path.read_bytes()
