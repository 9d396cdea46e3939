"""Where the clips came from."""

from collections import Counter
from collections.abc import Iterator

from replays.models import HUMAN
from scavenge.rules import TICKS_PER_SECOND
from studies.counted import analysed_members, counted_sets
from studies.design.pool import Pool
from studies.findings.methods.words import count, listed, span
from studies.models import Study


def sentences(study: Study, pool: Pool) -> Iterator[str]:
    fields = "source", "player", "clip", "clip__start_tick", "clip__end_tick", "clip_set__simulated"
    if rows := list(analysed_members(study).order_by("pk").values_list(*fields, named=True)):
        humans = [row for row in rows if row.source == HUMAN]
        clips = Counter(source for source, _ in dict.fromkeys((r.source, r.clip) for r in rows))
        if pool.uploaded:
            videos = listed(f"{count(number, 'video')} of {name}" for name, number in clips.items())
            yield f"The pool held {videos}, all re-encoded alike and without sound."
        else:
            players = count(len({row.player for row in humans}), "player")
            agents = listed(source for source in clips if source != HUMAN)
            yield (
                f"The pool held {count(len(humans), 'run')} by {players}, each matched on its "
                f"level and seed with a run of {agents}, and all were rendered alike."
            )
        if scripted := sum(row.clip_set__simulated for row in humans):
            yield f"A script stood in for the player in {scripted} of those runs."
        starts = [row.clip__start_tick / TICKS_PER_SECOND for row in rows]
        lengths = [(row.clip__end_tick - row.clip__start_tick) / TICKS_PER_SECOND for row in rows]
        whole = "video" if pool.uploaded else "run"
        yield f"Clips began {span(starts)} s into the {whole} and lasted {span(lengths)} s."
    if lost := _losses(study):
        yield f"Sets lost: {', '.join(f'{number} {how}' for how, number in lost.items())}."


def _losses(study: Study) -> Counter[str]:
    """While clips can still be dropped, the source of one that was dropped by hand stays hidden."""
    dropped = counted_sets(study).exclude(dropped_because="").order_by("dropped_source")
    frozen = study.pool_is_frozen
    return Counter(
        f"to {source}" if source and (frozen or not by_hand) else "dropped by hand"
        for source, by_hand in dropped.values_list("dropped_source", "dropped_by_hand")
    )
