"""The runs, and the clips made of them."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd
from django.db.models import Q

from replays.games.interface import TEAM
from replays.models import Run
from studies.counted import analysed_runs
from studies.database.frames import frame
from studies.export.codebook import codebook
from studies.export.files import clip_path, film_path, level_path, recording_path
from studies.export.scope import Scope
from studies.export.tables.judging import NOTE_COLUMNS
from studies.findings.correlates import is_a_part
from studies.models import Note, Round
from studies.playing.verification import always_verifies, unverifiable
from studies.pool.origins import ORIGIN

SCORE_COLUMNS = (
    "points",
    "weight",
    "collection",
    "normalised",
    "completion",
    "full",
    "coverage",
    "seconds",
)
DEFENCE_COLUMNS = ("raiders_downed", "falls", "bumps", "shelter_health")
OF_A_PAIR = (
    "share_of_haul",
    "distance_apart",
    "seconds_in_same_room",
    "rooms_shared",
    "contested_items",
)
OF_A_SQUAD = ("distance_apart", "seconds_near_ally", "share_of_raiders")
TEAM_COLUMNS = list(dict.fromkeys(OF_A_PAIR + OF_A_SQUAD))


def levels(scope: Scope) -> pd.DataFrame:
    rows = [
        (each.pk, each.name, *each.size, list(map(str, each.edges)), level_path(each))
        for each in scope.levels
    ]
    columns = ["level_hash", "level", "width", "height", "edges", "file"]
    return pd.DataFrame(rows, columns=columns, dtype=object)


def runs(scope: Scope) -> pd.DataFrame:
    table = frame(
        scope.runs.annotate(
            analysed=Q(pk__in=analysed_runs(scope.study)),
            verified=_was_verified(scope),
            recorded=scope.has_a_recording,
        ),
        run="id",
        source="source",
        simulated="simulated",
        participant="round__participant",
        step="round__step",
        round="round__number",
        order="round__order",
        purpose="round__purpose",
        replacement="round__replacement",
        game="game",
        goal="goal",
        level="level__name",
        level_hash="level",
        seed="seed",
        rules_version="rules_version",
        analysed="analysed",
        state="state",
        verified="verified",
        flags="flags",
        problem="problem",
        device="device",
        fps="fps",
        lag_ms="lag_ms",
        dropped_frames="dropped_frames",
        first_move_seconds="first_move",
        score="score",
        recorded="recorded",
        seat="seat",
    )
    table["file"] = table["run"].map(recording_path).where(table.pop("recorded").astype(bool))
    logs = [] if scope.for_sharing else scope.runs.filter(keys="").values_list("pk", "log")
    table["name_in_table"] = table["run"].map({run: log.get("name") for run, log in logs})
    table["film"] = table["run"].map({film.run_id: film_path(film) for film in scope.films})
    if scope.for_sharing:
        # The cause may quote a path on the server, or anything that the game printed.
        failed = table["flags"].map(lambda flags: Run.Flag.FAILED in flags).astype(bool)
        table["problem"] = table["problem"].mask(failed, "the game broke down")
    scores = [score or {} for score in table.pop("score")]
    teams = _team_measures(scope)
    rows = [
        {name: score.get(name) for name in _columns_of(score)} | teams.get(run, {})
        for run, score in zip(table["run"], scores, strict=True)
    ]
    columns = [*SCORE_COLUMNS, *TEAM_COLUMNS, *DEFENCE_COLUMNS]
    return table.join(pd.DataFrame(rows, columns=columns, dtype=object))


def _columns_of(score: dict[str, float]) -> tuple[str, ...]:
    """Another game's `falls` may mean something else, and so stay among its own measures."""
    return SCORE_COLUMNS + DEFENCE_COLUMNS * (score.keys() >= {*DEFENCE_COLUMNS})


def _team_measures(scope: Scope) -> dict[object, dict[str, Any]]:
    runs = scope.runs.filter(measures__contains=f'"{TEAM}"').exclude(scope.reveal_a_partner)
    return {
        run: parts[TEAM]
        for run, parts in runs.values_list("pk", "measures")
        if _is_of_a_team(TEAM, parts.get(TEAM))
    }


def _is_of_a_team(name: str, values: object) -> bool:
    """Another game may keep measures of its own under the same name."""
    return name == TEAM and isinstance(values, dict) and {*values} in ({*OF_A_PAIR}, {*OF_A_SQUAD})


def _was_verified(scope: Scope) -> Q:
    """An agent's run is checked as the run of the player whom it was matched with."""
    sound = Q(state=Run.State.CHECKED, problem="") & ~Q(flags__contains=Run.Flag.FAILED)
    if always_verifies(scope.study):
        return sound
    rounds = Round.objects.filter(participant__phase__study=scope.study)
    replayed = rounds.exclude(pk__in=unverifiable(scope.study, rounds))
    matched = scope.members.filter(clip_set__round__in=replayed)
    return sound & (Q(pk__in=replayed.values("run")) | Q(pk__in=matched.values("run")))


def measures(scope: Scope) -> pd.DataFrame:
    rows = [
        {"run": run, "simulated": simulated, "part": part} | values
        for run, simulated, parts in scope.runs.values_list("pk", "simulated", "measures")
        for part, values in parts.items()
        if is_a_part(part, values)
    ]
    return pd.DataFrame(rows, columns=list(codebook()["measures"].columns), dtype=object)


def game_measures(scope: Scope) -> pd.DataFrame:
    """Whatever a game measures or scores that no other table has a column for."""
    rows = []
    for run, simulated, score, parts in scope.runs.values_list(
        "pk", "simulated", "score", "measures"
    ):
        score = score or {}
        own = {"score": {n: value for n, value in score.items() if n not in _columns_of(score)}}
        rest = {
            part: values
            for part, values in parts.items()
            if not (is_a_part(part, values) or _is_of_a_team(part, values))
        }
        named = dict(_flattened(rest)) | dict(_flattened(own))
        rows += [(run, simulated, name, value) for name, value in named.items()]
    return pd.DataFrame(rows, columns=["run", "simulated", "measure", "value"], dtype=object)


def _flattened(values: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value if isinstance(value, str) else json.dumps(value)


def sets(scope: Scope) -> pd.DataFrame:
    table = frame(
        scope.sets.order_by("created_at"),
        set="id",
        simulated="simulated",
        player="round__participant",
        challenge="challenge",
        level="round__run__level__name",
        dropped_because="dropped_because",
        dropped_source="dropped_source",
        by_hand="dropped_by_hand",
        setup="setup",
        from_study=f"{ORIGIN}__slug",
    )
    setups = table.pop("setup")
    table["level"] = [
        setup["level"]["name"] if setup else level
        for setup, level in zip(setups, table["level"], strict=True)
    ]
    table["from_study"] = [
        None if each == scope.study.slug else each for each in table["from_study"]
    ]
    reasons = map(scope.why_dropped, table["dropped_because"], table.pop("by_hand"))
    return table.assign(dropped_because=list(reasons))


def clips(scope: Scope) -> pd.DataFrame:
    table = frame(
        scope.members.order_by("pk"),
        set="clip_set",
        clip="clip",
        source="source",
        simulated="clip_set__simulated",
        player="player",
        run="run",
        start_tick="clip__start_tick",
        end_tick="clip__end_tick",
    )
    paths = {clip: clip_path(clip) for clip in scope.videos.values_list("pk", flat=True)}
    return table.assign(file=table["clip"].map(paths))


def commentary(scope: Scope) -> pd.DataFrame:
    return frame(
        Note.objects.filter(round__participant__in=scope.participants).order_by("pk"),
        comment_id="pk",
        participant="round__participant",
        simulated="round__participant__simulated",
        run="round__run",
        **NOTE_COLUMNS,
        while_playing="utterance__take__live",
    )
