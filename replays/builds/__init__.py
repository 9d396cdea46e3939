"""Web builds as files: reading their ZIP, serving it in a sandbox, and the films that they send."""

from replays.games import GameError


class BuildError(GameError):
    """Its message is for the researcher."""
