"""How a call to Prolific fails. The kind says whether it acted, and the text is for an owner."""


class ProlificError(Exception):
    pass


class Refused(ProlificError):
    """It did not act, and said why."""


class BadToken(Refused):
    pass


class NotFound(Refused):
    """There is no such thing, or this account may not see it."""


class Away(ProlificError):
    """It did not act, and the same call may work later. A failed read is never `Unknown`."""

    def __init__(self, reason: str, retry_after: int | None = None) -> None:
        super().__init__(reason)
        # In seconds, if it said.
        self.retry_after = retry_after


class Unknown(ProlificError):
    """It may have acted, or may still act."""


class NotConnected(ProlificError):
    """The study has no token that can be used, so nothing was sent."""
