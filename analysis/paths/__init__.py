"""Comparing sources by where they went, from positions over time alone. See docs/paths.md."""

from collections.abc import Callable

# Is told what is being done, and the share of it that is over.
Progress = Callable[[str, float], object]


def unheeded(stage: str, share: float) -> None:
    pass
