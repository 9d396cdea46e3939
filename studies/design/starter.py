"""A first design for any game that can be played here, as the content of a study file."""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from replays.games import GameError
from replays.games.interface import Game
from studies.design.playing import Playing, step_of
from studies.design.pool import NO_CONTROL

ROUNDS, PLAYERS, JUDGES, TRIALS = 2, 6, 30, 3
CONTROL = "random"
# Each agent costs a clip for every run of a player.
MOST_AGENTS = 2
CLIP_SECONDS, LEAST_CLIP_SECONDS = 15, 2

CONSENT = """\
This study asks whether computer players can pass for people. It takes a few minutes.

We store how you play the game, and your answers. Your runs may be shown to other participants as \
short videos, without your name. You can stop at any time."""


def starter(game: Game[Any], slug: str, title: str, **settings: Any) -> dict[str, Any]:
    """`settings` are the game's own. A game without agents gets no pool and no judges.

    Raises `GameError` if the game needs a setting that was neither given nor offered.
    """
    step = play_step(game, rounds=ROUNDS, **settings)
    try:
        seconds = shortest_round([Playing.model_validate(step, context={})])
    except ValidationError as error:
        first = error.errors()[0]
        said = ": ".join([*map(str, first["loc"]), first["msg"].removeprefix("Value error, ")])
        raise GameError(f"The game {game.name} cannot start from its defaults. {said}") from None
    # A minute for reading, besides the rounds at their longest.
    minutes = 1 + -(-ROUNDS * seconds // 60)
    content = {
        "slug": slug,
        "title": title,
        "consent": {"minimum_age": 18, "text": CONSENT},
        "play": {
            "quota": PLAYERS,
            "minutes": minutes,
            "steps": [
                _page("instructions", "You will play a short game twice. Play as well as you can."),
                step,
                _page("debrief", "Thank you for playing."),
            ],
        },
    }
    if not game.agents():
        return content
    return content | {
        "pool": first_agents(game) | first_window(seconds),
        "judge": {
            "quota": JUDGES,
            "minutes": minutes + 1,
            "steps": [
                _page(
                    "instructions",
                    "First try the game yourself. Then you will see clips of it, each played by a "
                    "person or by a computer. Tell us which you think, and why.",
                ),
                {"type": "judge", "trials": TRIALS},
                _page("debrief", "Thank you for judging."),
            ],
        },
    }


def play_step(game: Game[Any], **fields: Any) -> dict[str, Any]:
    """A setting that has no default takes the first value that the game offers for it."""
    offers = game.offers(fields)
    needed = (name for name, info in step_of(game.name).model_fields.items() if info.is_required())
    offered = {name: offers[name][0] for name in needed if offers.get(name)}
    return offered | fields | {"type": "play", "game": game.name}


def shortest_round(steps: Sequence[Playing]) -> int:
    return min(setup.seconds for step in steps for setup in step.setups)


def first_agents(game: Game[Any]) -> dict[str, Any]:
    return first_of(game.agents())


def first_of(names: list[str]) -> dict[str, Any]:
    """If `random` is the only agent, it is the one to be judged, and there is no control."""
    others = [name for name in names if name != CONTROL][:MOST_AGENTS]
    has_control = bool(others) and CONTROL in names
    return {"agents": others or names, "control": CONTROL if has_control else NO_CONTROL}


def first_window(seconds: int) -> dict[str, int]:
    """For rounds of at most this length. One that is won or lost early should still give a clip."""
    # People take a moment to begin, and agents do not.
    start = int(seconds >= 5)
    length = min(CLIP_SECONDS, seconds - start)
    return {"start": start, "seconds": length, "least_seconds": min(LEAST_CLIP_SECONDS, length)}


def _page(kind: str, text: str) -> dict[str, str]:
    return {"type": kind, "text": text}
