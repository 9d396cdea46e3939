"""Where the clips came from."""

from collections import Counter
from collections.abc import Iterator

from replays.models import HUMAN
from replays.units import TICKS_PER_SECOND
from studies.counted import analysed_members, counted_sets
from studies.design.pool import Pool
from studies.findings.methods import reuse
from studies.findings.methods.words import count, listed, span
from studies.models import Study
from studies.models.pool import DELETED, WITHDRAWN
from studies.pool.paths import describing

_ERASED = {WITHDRAWN: "whose player withdrew", DELETED: "whose earlier study was deleted"}


def sentences(study: Study, pool: Pool) -> Iterator[str]:
    yield from reuse.sentences(study, pool)
    fields = "source", "player", "clip", "clip_set__simulated"
    if rows := list(analysed_members(study).order_by("pk").values_list(*fields, named=True)):
        humans = [row for row in rows if row.source == HUMAN]
        clips = Counter(source for source, _ in dict.fromkeys((r.source, r.clip) for r in rows))
        if pool.is_of_paths:
            yield from describing.in_methods(study, clips)
        elif pool.uploaded:
            videos = listed(f"{count(number, 'video')} of {name}" for name, number in clips.items())
            yield f"The analysed pool held {videos}, all re-encoded alike and without sound."
        elif not pool.has_humans:
            sets = count(counted_sets(study).kept().filter(built=True).count(), "set")
            yield (
                f"The analysed pool held {sets}, each with a run of {listed(clips)} on one level "
                "and seed, all made alike."
            )
        else:
            players = count(len({row.player for row in humans}), "player")
            agents = listed(source for source in clips if source != HUMAN)
            filmed = analysed_members(study).filter(run__footage__isnull=False).count()
            ways = {0: "all rendered", len(rows): "all cut from films of the runs and encoded"}
            made = ways.get(filmed, "and the clips of each set were made")
            yield (
                f"The analysed pool held {count(len(humans), 'run')} by {players}, each matched "
                f"on its level and seed with a run of {agents}, {made} alike."
            )
        game = study.design.installed_game
        if game and pool.agents and not (pool.uploaded or pool.recorded or game.films_itself):
            yield "Each agent played each set once, and none of its runs was chosen or retried."
        if scripted := sum(row.clip_set__simulated for row in humans):
            yield f"A script stood in for the player in {scripted} of the players' runs."
        yield from _devices(study)
        yield from part_shown(study, pool)
        yield from _overlays(study, pool)
    if lost := _losses(study):
        causes = "; ".join(f"{number} {how}" for how, number in lost.items())
        yield f"Sets left out, with all that judges said of them: {causes}."


def _devices(study: Study) -> Iterator[str]:
    """A script has none, and nothing is known of a video's."""
    people = analysed_members(study).filter(source=HUMAN, clip_set__simulated=False).order_by()
    if used := Counter(people.exclude(run__device="").values_list("run__device", flat=True)):
        each = listed(f"{device} in {count(runs, 'run')}" for device, runs in sorted(used.items()))
        yield f"People played by {each}."


def part_shown(study: Study, pool: Pool) -> Iterator[str]:
    """By the rules that the runs were played under, which a pilot's design may no longer have."""
    members = analysed_members(study).order_by()
    fields = "clip__start_tick", "clip__end_tick", "run__rules"
    if not (rows := list(members.values_list(*fields).distinct())):
        return
    starts, ends = ([row[at] / TICKS_PER_SECOND for row in rows] for at in (0, 1))
    lengths = span([end - start for start, end in zip(starts, ends, strict=True)])
    whole = "video" if pool.uploaded and not pool.is_of_paths else "run"
    began = f"Clips began {span(starts)} s into the {whole}"
    game = None if pool.uploaded else study.design.installed_game
    timings = [timing for *_, rules in rows if game and (timing := game.timing(rules))]
    if len(timings) < len(rows):
        yield f"{began} and lasted {lengths} s."
        return
    scouting, play = zip(*timings, strict=True)
    into_play = [start - before for start, before in zip(starts, scouting, strict=True)]
    of_play = (
        f"the {span(play)} s of play, and none of the {span(scouting)} s of scouting before it"
    )
    if not any(scouting):
        yield f"{began} and lasted {lengths} s."
    elif min(into_play) < 0:
        yield f"{began}, whose first {span(scouting)} s were scouting, and lasted {lengths} s."
    elif any(into_play):
        yield f"Clips showed {lengths} s from second {span(into_play)} of {of_play}."
    else:
        yield f"Clips showed the first {lengths} s of {of_play}."
    if min(unseen := [sum(timing) - end for timing, end in zip(timings, ends, strict=True)]) > 0:
        yield f"No judge saw the last {span(unseen)} s of a full-length run, or how it ended."


def _overlays(study: Study, pool: Pool) -> Iterator[str]:
    """As the clips were made: a pilot's design may since have changed."""
    game = study.design.installed_game
    if pool.uploaded or not (game and game.overlays):
        return
    made = list(analysed_members(study).values_list("clip__overlays", flat=True))
    ways = {"showed": True, "hid": False}
    said = [
        f"{verb} the {names}"
        for verb, is_on in ways.items()
        if (names := listed(n for n in game.overlays if all(m.get(n) is is_on for m in made)))
    ]
    if said:
        yield f"Of the game's overlays, they {', and '.join(said)}."


def _losses(study: Study) -> Counter[str]:
    """While clips can still be dropped, the source of one that was dropped by hand stays hidden."""
    sets, frozen = counted_sets(study), study.pool_is_frozen
    lost = sets.exclude(pk__in=sets.kept()).order_by("dropped_source", "dropped_because")
    losses: Counter[str] = Counter()
    for source, why, by_hand in lost.values_list(
        "dropped_source", "dropped_because", "dropped_by_hand"
    ):
        if by_hand:
            losses["dropped by hand" + f" for a clip of {source}" * frozen] += 1
        else:
            losses[_cause(source, why)] += 1
    return losses


def _cause(source: str, why: str) -> str:
    if not why:
        return "whose player was excluded"
    if why in _ERASED:
        return _ERASED[why]
    whose = "the human" if source == HUMAN else source
    return f"because of the run of {whose} ({why})" if source else f"because {why}"
