"""The reader of printed games, which docs/whole-programs.md describes."""

from cogito_edu.sets.printed.calls import Games, follow, games_in, numbers_by_line
from cogito_edu.sets.printed.following import Followed

__all__ = ["Followed", "Games", "follow", "games_in", "numbers_by_line"]
