"""The blinding audit of a study's pool."""

from typing import Any

import pandas as pd

from analysis.blinding import AMOUNTS, KINDS, Finding, audit, compared
from replays.games.registry import game_named
from replays.models import HUMAN
from replays.units import TICKS_PER_SECOND
from studies.counted import analysed_members, counted_sets
from studies.models import Member, Study
from studies.naming import baseline_words
from studies.pairs.partners import doubts_about, settings_of
from studies.pool.paths.stored import draw_of


def audit_pool(study: Study) -> list[Finding]:
    sets = counted_sets(study).kept()
    clips, baseline, control = _pool_of(study)
    if baseline == HUMAN:
        words = baseline_words(sets.filter(simulated=True).count(), sets.count())
        found = audit(clips, baseline, control, words)
    else:
        found = [
            each for each in audit(clips, baseline, control, baseline) if each.topic != "players"
        ]
    found += [Finding("pairs", text) for text in _pairs_of_humans(study)]
    draw = draw_of(study)
    return found + [Finding("logger", text) for text in (draw["warnings"] if draw else [])]


def audit_between(study: Study, one: str, other: str) -> dict[str, Any] | None:
    """Of two agents, whom the pool's audit compares only with the humans."""
    if HUMAN in (one, other):
        return None
    clips = _pool_of(study)[0]
    clips = clips[clips["source"].isin([one, other])]
    found = audit(clips, other, baseline=other)
    scores, by_set = [], None
    for column, shown in ("score", "{:.0%} collection"), ("points", "{:.4g} points"):
        medians = clips[column].astype(float).groupby(clips["source"]).median().dropna()
        if len(medians) == 2:
            scores += [f"{shown.format(medians[name])} for {name}" for name in (one, other)]
            of_sets = clips.astype({column: float}).pivot_table(column, "set", "source")
            gaps = (of_sets[one] - of_sets[other]).dropna()
            by_set = {
                "above": int((gaps > 0).sum()),
                "below": int((gaps < 0).sum()),
                "of": len(gaps),
            }
    return {
        "compared": compared(clips, other),
        "warnings": [each.text for each in found if each.topic != "players"],
        "scores": scores,
        "scores_by_set": by_set,
    }


def _pairs_of_humans(study: Study) -> list[str]:
    steps = study.design.judge.judging if study.design.judge else []
    if not any("human-human" in step.pair_kinds for step in steps if not step.practice):
        return []
    return doubts_about(settings_of(analysed_members(study)))


def alike_in(study: Study) -> list[str]:
    """What an audit without findings has shown."""
    return compared(*_pool_of(study))


def _pool_of(study: Study) -> tuple[pd.DataFrame, str, str | None]:
    """With the source that the others are compared with: the humans, or else the first agent."""
    members = analysed_members(study).select_related("clip", "clip_set", "run__level")
    large = "keys", "hashes", "log", "events", "path", "counts", "measures"
    members = members.defer(*(f"run__{field}" for field in large))
    clips = pd.DataFrame(map(_row, members), columns=["source", "player", "set", *AMOUNTS, *KINDS])
    if not (pool := study.design.pool):
        return clips, HUMAN, None
    return clips, next(each for each in pool.sources if each != pool.control), pool.control_source


def _row(member: Member) -> dict[str, object]:
    run, clip = member.run, member.video
    original, start = clip.original or {}, clip.start_tick / TICKS_PER_SECOND
    score, is_filmed = run.score or {}, run.dropped_frames is not None
    filmed_at = game_named(run.game).resolution(run) if is_filmed else None
    return {
        "source": member.source,
        "player": member.player or None,
        "set": member.clip_set_id,
        "seconds": clip.seconds,
        "resolution": "{width}x{height}".format(**original) if original else filmed_at,
        "fps": round(original["fps"]) if original else None,
        "colour": original.get("colour"),
        "level": run.level.name or None,
        # Agents press keys.
        "device": (run.device or "keyboard") if member.clip_set.round_id else None,
        # A wait that is over before the clip begins is never seen.
        "first_move": run.first_move and max(run.first_move - start, 0),
        "score": score.get("collection"),
        "points": score.get("points"),
        # A clip that is drawn from a replay does not show how fast the player's screen was.
        "frame_rate": run.fps if is_filmed else None,
        "dropped_frames": run.dropped_frames and run.dropped_frames * 100,
        "lag": run.lag_ms,
    }
