"""What to bear in mind when the results of several studies are read together."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from analysis.summary import Summary
from replays.models import HUMAN
from studies.counted import analysed_members
from studies.findings.methods.words import count, listed
from studies.models import Study


def caveats(results: Mapping[Study, Summary], sources: Sequence[str]) -> list[str]:
    """`results` has each study's judgments."""
    if len(results) < 2:
        return []
    return [*_shared_players(list(results)), *_differences(results), *_unpinned(results, sources)]


def _shared_players(studies: list[Study]) -> Iterator[str]:
    studies_with = Counter(player for study in studies for player in _players(study))
    if shared := sum(times > 1 for times in studies_with.values()):
        yield (
            f"These studies are not independent: {shared} of their "
            f"{count(len(studies_with), 'player')} {'is' if shared == 1 else 'are'} in more than "
            "one. Whatever is unusual about them moves the differences alike, so one study does "
            "not replicate another."
        )


def _players(study: Study) -> set[str]:
    humans = analysed_members(study).filter(source=HUMAN).exclude(player="")
    return set(humans.values_list("player", flat=True))


def _differences(results: Mapping[Study, Summary]) -> Iterator[str]:
    by_aspect: dict[str, dict[str, list[str]]] = {}
    for study, judgments in results.items():
        for aspect, value in _aspects(study, judgments):
            by_aspect.setdefault(aspect, {}).setdefault(value, []).append(study.slug)
    for aspect, values in by_aspect.items():
        if len(values) > 1:
            each = "; ".join(f"{value} in {listed(slugs)}" for value, slugs in values.items())
            yield f"They differ in {aspect}: {each}."


def _aspects(study: Study, judgments: Summary) -> Iterator[tuple[str, str]]:
    judging, pool = study.design.judge, study.design.pool
    assert judging and pool
    kinds = [
        name for key, name in (("ratings", "ratings"), ("choices", "pairs")) if key in judgments
    ]
    yield "their evidence", listed(kinds)
    if "ratings" in judgments:
        yield "the question", f"“{judging.rating.text}”"
        yield (
            "the scale",
            f"{len(judging.rating.labels)} points ({', '.join(judging.rating.labels)})",
        )
        yield "the margin of ratings", f"±{judging.rating_margin:g}"
    if "choices" in judgments:
        yield "the margin of pairs", f"±{judging.pair_margin:g}"
    challenges = analysed_members(study).values_list("clip_set__challenge", flat=True).distinct()
    yield "their challenges", listed(sorted(filter(None, challenges))) or "none named"
    length = f"for up to {pool.seconds} s" if pool.seconds else "to the end"
    yield "the part of a run that a clip shows", f"from {pool.start} s {length}"
    shown = [name for name, is_shown in pool.show.model_dump().items() if is_shown]
    yield "what is drawn on a clip", listed(shown) or "nothing"
    yield "the method of their intervals", f"{judging.interval_method.title()}'s"


def _unpinned(results: Mapping[Study, Summary], sources: Sequence[str]) -> Iterator[str]:
    pools = [study.design.pool for study in results if study.design.pool]
    for source in sources:
        having = [pool for pool in pools if source in pool.all_agents]
        if len(having) > 1 and any(source not in pool.agents for pool in having):
            yield (
                f"{source} played elsewhere, so Lookalike cannot tell whether that name means the "
                "same agent in each study."
            )
