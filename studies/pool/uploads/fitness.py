"""Whether uploaded clips can serve a design. Unlike our own sets, theirs may lack sources."""

from collections import defaultdict
from uuid import UUID

from replays.models import HUMAN
from replays.units import TICKS_PER_SECOND
from studies.counted import analysed_members
from studies.design.judging import Judging
from studies.models import Study
from studies.pool.paths.stored import asked_for, draw_of
from studies.pool.uploads.stored import kind_held


def unfit(study: Study) -> str | None:
    pool, judge = study.design.pool, study.design.judge
    members = analysed_members(study)
    held = kind_held(study)
    if not (pool and judge and pool.uploaded) or held not in (None, pool.uploaded_as):
        return f"The pool has uploaded {held}, but the study file has none." if held else None
    if pool.is_of_paths:
        if not (draw := draw_of(study)):
            return "The pool has no paths. Import a table under Paths."
        if draw["asked"] != asked_for(pool):
            return "The pool's design has changed since its paths were imported. Import them again."

    sets: dict[UUID, set[str]] = defaultdict(set)
    for clip_set, source in members.values_list("clip_set", "source"):
        sets[clip_set].add(source)
    present = set().union(*sets.values())
    if missing := [source for source in pool.sources if source not in present]:
        return f"The pool has no video of {', '.join(missing)}. Add some under Videos."
    if unknown := present - set(pool.sources):
        return f"The pool has videos of {min(unknown)}, which is no longer a source. Remove them."
    start, end = (at * TICKS_PER_SECOND for at in (pool.start, pool.start + (pool.seconds or 0)))
    # A set of paths ends with its shortest run.
    if (
        not pool.is_of_paths
        and members.exclude(clip__start_tick=start, clip__end_tick=end).exists()
    ):
        return "Some clips were cut before pool.start or pool.seconds changed. Import them again."

    for condition in judge.conditions or [""]:
        earlier: list[tuple[int, set[UUID]]] = []
        for step in (each for each in judge.judging if each.is_for(condition)):
            shown = {key: step.shown_of(sources) for key, sources in sets.items()}
            if unpaired := step.shown_of(pool.sources).difference(*shown.values()):
                return _without_company(step, min(unpaired - {HUMAN}, default=HUMAN))
            usable = {key for key, sources in shown.items() if sources}
            # A judge sees a set once, and earlier steps may take the very sets that this one needs.
            taken = sum(min(trials, len(usable & theirs)) for trials, theirs in earlier)
            needed = step.sets_needed(pool.sources)
            if len(usable) < needed + taken:
                return (
                    f"Each judge needs {needed + taken} sets that suit '{step.name}', "
                    f"and the pool has {len(usable)}."
                )
            earlier.append((needed, usable))
    return None


def _without_company(step: Judging, source: str) -> str:
    if [*step.pair_kinds] == ["human-agent"]:
        return f"'{step.name}' shows pairs, and no set has both a human video and one of {source}."
    return (
        f"'{step.name}' shows a set's videos together, and no set has one of {source} beside "
        "another that it could meet. Name the sets in the manifest."
    )
