"""Choosing a game: for a new study, or instead of a play step's own."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.utils.text import get_text_list
from pydantic import ValidationError

from console.editor.places import Content, find
from console.editor.saving import completed, has_default_try_out, without_try_out
from console.editor.words import keyword, words_for
from replays.games import GameError
from replays.games.interface import Game
from replays.games.registry import DEFAULT, games
from replays.models import HUMAN
from studies.design.parsing import Location, StudyError
from studies.design.playing import Playing, step_of
from studies.design.pool import NO_CONTROL, Pool
from studies.design.schema import Design
from studies.design.starter import (
    CONTROL,
    first_agents,
    first_window,
    play_step,
    shortest_round,
    starter,
)
from studies.models import Study
from studies.models.builds import steps_with_builds

# Before a game's name, among the templates of a new study.
PREFIX = "game:"
# A web build's upload sets this, whatever the design says.
FILLED_IN = "fingerprint"


def playable() -> dict[str, Game[Any]]:
    return {name: game for name, game in games().items() if game.Settings}


def starters() -> dict[str, tuple[str, str]]:
    """A title and a line for each added game. Ours has templates that were written for it."""
    return {
        PREFIX + name: (
            f"A first study on {name if game.title == Game.title else game.title}",
            _about(game),
        )
        for name, game in playable().items()
        if name != DEFAULT
    }


def _about(game: Game[Any]) -> str:
    if not game.agents():
        return "People play. The game names no agents yet, so nobody judges."
    agents = [name for name in first_agents(game)["agents"] if name != CONTROL]
    return f"People and {get_text_list([*agents], 'and') or 'your agents'} play. Judges rate."


def uploaded_offers(study: Study, part: Content) -> dict[str, list[str]]:
    """The levels and agents of a web build are in its upload, which its adapter cannot see."""
    steps = steps_with_builds(study.design, "play")
    name = part.get("build") or (steps[0].build if steps and "type" not in part else None)
    if not (name and (build := study.builds.filter(name=name).only("manifest").last())):
        return {}
    agents = build.manifest.get("agents") or []
    offers = {
        "levels": build.manifest.get("levels"),
        "agents": agents,
        "control": agents and [NO_CONTROL, *agents],
    }
    return {box: values for box, values in offers.items() if values}


def started(template: str, slug: str, title: str) -> Design:
    try:
        return completed(starter(playable()[template.removeprefix(PREFIX)], slug, title))
    except GameError as error:
        raise StudyError(f"{error}. Import a study file that gives its settings.") from None
    except ValidationError as error:
        raise StudyError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None


def game_of(step: Content) -> str:
    return str(step.get("game", DEFAULT))


def lacking_steps(game: Game[Any] | None) -> list[str]:
    """The types of step that this game cannot give."""
    gives = {
        "tutorial": game and game.tutorial("scavenge"),
        "commentary": game and game.replays_in_browser,
        "live": game and game.key_alphabet,
    }
    return [kind for kind, given in gives.items() if not given]


def _step_for(game: Game[Any], step: Content) -> Content:
    """It keeps each chosen setting that the other game has too, if that game takes its value."""
    kept = {name: value for name, value in step.items() if name in Playing.model_fields}
    for name, value in _chosen(step).items():
        if name in step_of(game.name).model_fields and _takes(game, kept, name, value):
            kept[name] = value
    return play_step(game, **{name: value for name, value in kept.items() if name != "game"})


def _chosen(step: Content) -> Content:
    """Its game's settings, but for the defaults, which suit only that game."""
    defaults: Content = {}
    with suppress(KeyError, ValidationError):
        plain = Playing.model_validate(play_step(playable()[game_of(step)]))
        defaults = plain.model_dump(mode="json")
    own = (name for name in step if name not in (*Playing.model_fields, FILLED_IN))
    return {name: step[name] for name in own if step[name] != defaults.get(name)}


def _takes(game: Game[Any], step: Content, name: str, value: object) -> bool:
    try:
        Playing.model_validate(play_step(game) | step | {"game": game.name, name: value})
    except ValidationError as error:
        return all(each["type"] == "missing" for each in error.errors())
    return True


def switch(content: Content, location: Location, game: Game[Any]) -> list[str]:
    """Gives the step at `location` this game, and says what else had to change.

    A study's scored steps have one game, so the rest of it follows one of those.
    """
    step = find(content, location)
    old = game_of(step)
    if step.get("practice") or location[0] == "judge":
        return list(_switch_steps([step], game))
    said = []
    if has_default_try_out(content) and (bare := without_try_out(content)) != content:
        # Saving adds it again, from the players' step.
        content["judge"] = bare["judge"]
        said.append(f"Judges try {game.name} first, instead of {old}.")
    phases = [content[kind] for kind in ("play", "judge") if kind in content]
    steps = [each for phase in phases for each in phase["steps"] if each["type"] == "play"]
    following = [each for each in steps if game_of(each) == old]
    if len(following) > 1:
        said.append(f"All {len(following)} steps that play {old} change to {game.name}.")
    said += _switch_steps(following, game)
    for kind in lacking_steps(game):
        if any(each["type"] == kind for phase in phases for each in phase["steps"]):
            said.append(f"Each {keyword(kind)} step is removed, as {game.name} has none.")
        for phase in phases:
            phase["steps"] = [each for each in phase["steps"] if each["type"] != kind]
    if "pool" in content:
        said += _switch_agents(content, game)
    if "pool" in content:
        said += _fit_clips(content["pool"], game, [s for s in following if not s.get("practice")])
    return [*said, "Your consent text and instructions stay as they are. See that they still fit."]


def _switch_steps(steps: list[Content], game: Game[Any]) -> Iterator[str]:
    lost: dict[str, None] = {}
    for step in steps:
        kind, changed = step_of(game_of(step)), _step_for(game, step)
        for name in (name for name in _chosen(step) if name not in changed):
            lost[f"“{words_for(kind, name).label if name in kind.model_fields else name}”"] = None
        step.clear()
        step.update(changed)
    if lost:
        yield f"Settings that do not carry over: {', '.join(lost)}."


def _switch_agents(content: Content, game: Game[Any]) -> Iterator[str]:
    """An agent of the same name in another game is another agent, but the likeliest choice."""
    pool, before = content["pool"], Pool.model_validate(content["pool"]).sources
    recorded = pool["recorded"] if game.takes_recordings else []
    agents = [name for name in pool["agents"] if name in game.agents()]
    if {*agents, *recorded} - {pool["control"]}:
        control = pool["control"] if pool["control"] in [*agents, *recorded] else NO_CONTROL
        pool |= {"agents": agents, "control": control, "recorded": recorded}
    elif game.agents():
        pool |= first_agents(game) | {"recorded": []}
    else:
        del content["pool"]
        removed = "The pool and Judging are" if content.pop("judge", None) else "The pool is"
        yield f"{removed} removed, as {game.name} names no agents."
        return
    after = list(dict.fromkeys([HUMAN, *pool["agents"], *recorded, pool["control"]]))
    if (after := [name for name in after if name != NO_CONTROL]) != before:
        yield f"The pool's agents become {get_text_list([*after[1:]], 'and')}."
    for step in find(content, ("judge", "steps")) or []:
        if not set(step.get("sources", ())) <= set(after):
            step["sources"] = []
            yield "A Judge clips step that named other agents takes all of the pool's."


def _fit_clips(pool: Content, game: Game[Any], steps: list[Content]) -> Iterator[str]:
    if pool.pop("match_score", None):
        yield "“Match scores within” is emptied, as the two games' scores do not compare."
    # A step that still lacks a setting has no rounds to measure.
    with suppress(ValidationError, GameError):
        seconds = shortest_round([Playing.model_validate(step) for step in steps])
        if pool["start"] + max(pool.get("seconds", 0), pool["least_seconds"]) > seconds:
            pool |= first_window(seconds)
            yield "Clips start at second {start} and last {seconds} s at most.".format(**pool)
