"""The one comparison that a study names before its data come."""

from typing import Any

from replays.games.interface import Game
from studies.design.phases import JudgePhase
from studies.design.pool import Pool


def with_pinned_primary(judge: JudgePhase, pool: Pool, game: Game[Any]) -> JudgePhase:
    """Names its sources as the pool does, and refuses a comparison that no step would make."""
    if not judge.primary:
        if judge.primary_evidence:
            raise ValueError("primary_evidence: expected a primary comparison for it to decide")
        return judge
    sources = []
    for name in judge.primary:
        spelled = next((each for each in pool.sources if each.lower() == name.lower()), name)
        if not (source := pool.source_named(spelled, game)):
            known = ", ".join(pool.sources)
            raise ValueError(f"primary_comparison: expected two of {known}, not '{name}'")
        sources.append(source)
    if sources[0] == sources[1]:
        raise ValueError("primary_comparison: expected two different sources")
    judge = judge.model_copy(update={"primary_comparison": sources})
    by_pairs = judge.is_primary_by_pairs
    if not all(judge.is_judged(each, "choices" if by_pairs else "ratings") for each in sources):
        wanted = {None: "rated, or both compared", "ratings": "rated", "pairs": "compared"}
        raise ValueError(
            f"primary_comparison: expected {' and '.join(sources)} both to be "
            f"{wanted[judge.primary_evidence]}, in judge steps that are not practice"
        )
    return judge
