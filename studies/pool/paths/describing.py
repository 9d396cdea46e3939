"""What the methods say of a pool of paths."""

from collections.abc import Iterator, Mapping

from django.utils.text import get_text_list

from replays.models import HUMAN
from studies.models import Study
from studies.naming import source_label
from studies.pool.paths.stored import draw_of, sets_of


def in_methods(study: Study, clips: Mapping[str, int]) -> Iterator[str]:
    """`clips` has the number of each source's analysed clips."""
    sets = sets_of(study).kept()
    human = source_label(HUMAN, sets.filter(simulated=True).count(), sets.count())

    def counted(counts: Mapping[str, int], noun: str) -> str:
        names = [human if source == HUMAN else source for source in counts]
        numbers = [f"{n:,} {noun}{'s' * (n != 1)}" for n in counts.values()]
        return str(
            get_text_list([f"{n} of {name}" for n, name in zip(numbers, names, strict=True)], "and")
        )

    yield (
        f"The analysed pool held {counted(clips, 'clip')}, all drawn alike from logged positions, "
        "as a plain avatar with a short trail."
    )
    if not (draw := draw_of(study)):
        return
    asked, level = draw["asked"], " on the same level" * draw["has_levels"]
    yield (
        f"From a table with {counted(draw['runs'], 'run')}, {human} runs were taken in random "
        f"order (seed {draw['seed']}), at most {asked['sets_per_player']} from any named player, "
        f"and each was joined by a random run of each agent{level}."
    )
    if short := {source: count for source, count in draw["too_short"].items() if count}:
        yield f"Passed over as too short for a clip: {counted(short, 'run')}."
    if draw["unmatched"]:
        unmatched = counted({HUMAN: draw["unmatched"]}, "run")
        yield f"Passed over for want of every agent's run on the same level: {unmatched}."
    if rate := draw["samples_per_second"]:
        yield f"As sample rates differed by source, all were reduced to {rate:.3g} a second."
    if grain := draw["grain"]:
        yield f"As the sources' rounding differed, all positions were rounded to {grain:g}."
