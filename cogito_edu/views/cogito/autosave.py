"""Keeping a game in a file, without ever writing over something else."""

from os import PathLike
from pathlib import Path

from cogito_edu.cogito.game import Game


class Autosave:
    """A file that is rewritten only while it holds what was last read from it or written to it."""

    def __init__(self, path: str | PathLike[str]) -> None:
        if not isinstance(path, str | PathLike):
            raise ValueError(f'`save` is the name of a file, such as "game.json", not {path!r}.')
        self.path = Path(path).expanduser().absolute()
        self._known: bytes | None = None

    def resume(self) -> Game | None:
        """The saved game, or None if there is no file yet."""
        if not self.path.exists():
            return None
        try:
            game = Game.load(self.path)
        except ValueError as error:
            advice = "The file was left as it is. Move it away, or save under another name."
            raise ValueError(f"{error} {advice}") from None
        self._known = self.path.read_bytes()
        return game

    def write(self, game: Game) -> None:
        if self.path.exists() and self.path.read_bytes() != self._known:
            raise ValueError(
                f"{self.path.name} was changed by something else, and is left as it is. "
                "Run the cell again to open it."
            )
        game.save(self.path)
        self._known = self.path.read_bytes()
