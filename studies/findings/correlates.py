"""Which measures of a run go with low ratings of its clip or, without ratings, with lost pairs."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

import pandas as pd
from django.db.models import Avg, Max

from analysis.correlates import correlation
from analysis.paths.measures import LABELS as MOVEMENT
from analysis.scores import holm
from replays.models import Clip
from replays.units import TICKS_PER_SECOND
from studies.counted import analysed_judgments, analysed_members
from studies.findings.choices import judged_pairs
from studies.findings.movement import movement_on_show
from studies.models import Study

_PARTS = ("scouting", "first_half", "second_half")
_RATES = {
    "items": "Items picked up",
    "deliveries": "Deliveries",
    "bumps": "Bumps",
    "pauses": "Pauses",
    "turns": "Turns",
    "distance": "Distance",
    "seconds_moving": "Time moving",
    "rooms": "Changes of room",
}
_LABELS = _RATES | {"coverage": "Share of the level seen"}

# For each clip, how human it was found, and its player.
Judged = dict[UUID, tuple[float, str]]


def correlates(study: Study) -> dict[str, Any]:
    """The measure that goes most with low ratings comes first."""
    rated = mean_ratings(study)
    judged = rated or _shares_chosen(study)
    return {"of_pairs": bool(judged and not rated)} | _correlates(judged)


def _correlates(judged: Judged) -> dict[str, Any]:
    if not judged:
        return {"statement": "No clip has been judged yet."}
    clips, labels = _with_measures(judged, "run__measures", _own_measures), _LABELS
    if of_paths := clips.empty:
        clips, labels = _with_measures(judged, "run__path", movement_on_show), MOVEMENT
    if clips.empty:
        return {"statement": "No judged clip has measures. They come from a run's path."}
    rows, tried = [], []
    for measure, label in labels.items():
        row: dict[str, Any] = {"label": label}
        for scope in "overall", "within":
            if found := correlation(clips, measure, within_source=scope == "within"):
                row[scope] = found._asdict()
                tried.append(row[scope])
        if "overall" in row:
            rows.append(row)
    if not rows:
        return {"statement": "Too few clips have been judged, or they do not differ, to say."}
    adjusted = holm({index: each["p"] for index, each in enumerate(tried)})
    for index, each in enumerate(tried):
        each["p_holm"] = adjusted[index]
    rows.sort(key=lambda row: row["overall"]["rho"])
    return {"rows": rows, "clips": len(clips), "tried": len(tried), "of_paths": of_paths}


def measures_on_show(measures: dict[str, Any], start: float, end: float) -> dict[str, float]:
    """Rates a second. Each part of the run weighs as much as the clip shows of it."""
    sums, shown, clock = dict.fromkeys(_LABELS, 0.0), 0.0, 0.0
    for part in (measures[name] for name in _PARTS if is_a_part(name, measures.get(name))):
        overlap = max(min(end, clock + part["seconds"]) - max(start, clock), 0)
        clock, shown = clock + part["seconds"], shown + overlap
        amounts = part | {"rooms": len(part["rooms"]) - 1}
        for name in _LABELS:
            sums[name] += overlap * amounts[name] / (part["seconds"] if name in _RATES else 1)
    # Rounded, so that equal rates tie when they are ranked.
    return {name: round(total / shown, 9) for name, total in sums.items()} if shown else {}


def is_a_part(name: str, values: object) -> bool:
    """Another game may keep measures of its own, in any form."""
    return name in _PARTS and isinstance(values, dict) and values.keys() >= {"seconds", *_LABELS}


def _own_measures(measures: dict[str, Any], start_tick: int, end_tick: int) -> dict[str, float]:
    return measures_on_show(measures, start_tick / TICKS_PER_SECOND, end_tick / TICKS_PER_SECOND)


def mean_ratings(study: Study) -> Judged:
    by_clip = analysed_judgments(study).values_list("showing__member__clip")
    means = by_clip.annotate(mean=Avg("rating"), player=Max("showing__member__player"))
    return {clip: (mean, player) for clip, mean, player in means}


def _shares_chosen(study: Study) -> Judged:
    """The share of its pairs that each clip won. A tie is half a win."""
    pairs = judged_pairs(study)
    left_share = pairs["winner"].map({"left": 1, "tie": 0.5, "right": 0}).astype(float)
    clips = pd.concat([pairs["left_clip"], pairs["right_clip"]]).to_numpy()
    shares = pd.concat([left_share, 1 - left_share]).groupby(clips).mean()
    players = dict(analysed_members(study).values_list("clip").annotate(Max("player")))
    return {clip: (share, players[clip]) for clip, share in zip(shares.index, shares, strict=True)}


def _with_measures(
    judged: Judged, field: str, measured: Callable[[Any, int, int], dict[str, float]]
) -> pd.DataFrame:
    clips = Clip.objects.filter(pk__in=judged).values_list(
        "pk", "source", "start_tick", "end_tick", field
    )
    rows = []
    for pk, source, start, end, stored in clips.iterator():
        if rates := measured(stored, start, end):
            rating, player = judged[pk]
            rows.append(rates | {"source": source, "rating": rating, "cluster": player or str(pk)})
    return pd.DataFrame(rows)
