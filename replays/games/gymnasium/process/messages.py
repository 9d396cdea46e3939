"""What passes between the site and an environment's process."""

from typing import Any, NamedTuple

# To import a large library and make an environment.
SECONDS_TO_START = 60


class Facts(NamedTuple):
    # Each with its `label`, its `action` and a list of `keys`.
    controls: list[dict[str, Any]]
    # Whether those were dealt out, for want of anything that names the actions.
    unnamed: bool
    frames_a_second: float
    size: tuple[int, int]
    grid: tuple[int, int] | None


class Moment(NamedTuple):
    """What follows a reset or a step."""

    # Of the observation, the reward and whether the episode is over.
    hash: int
    reward: float
    done: bool
    caption: str
    place: tuple[float, float] | None


class Patch(NamedTuple):
    """The part of a picture that differs from the last one sent. `image` may be empty."""

    size: tuple[int, int]
    at: tuple[int, int]
    image: bytes


class Failure(NamedTuple):
    cause: str
