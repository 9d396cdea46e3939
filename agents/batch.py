"""Many runs of one agent or team on one challenge, and their summary."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean, median
from typing import NamedTuple, TypeVar

from agents.agent import AgentError
from agents.episodes import check_count, check_known, setups_of, with_rules
from agents.registry import check_team, find, run_specs
from agents.spec import AgentSpec
from agents.team import usual_lag
from scavenge.challenges import CHALLENGES
from scavenge.goals import GOALS
from scavenge.level import Level
from scavenge.recording_file import dumps
from scavenge.rules import SCOUTING_SECONDS
from scavenge.score import DefenceScore, Score, score
from scavenge.setup import MAX_SEED, Setup

MAX_RUNS, MAX_WORKERS = 100_000, 61  # Windows allows no more workers

Asked = TypeVar("Asked")
Played = TypeVar("Played")


class Failure(NamedTuple):
    # Counted from 1, like the files of recordings.
    run: int
    reason: str


def play_batch(
    agent: str | AgentSpec,
    challenge: str,
    runs: int,
    seed: int,
    workers: int,
    *,
    level: Level | None = None,
    difficulty: str | None = None,
    rules: Mapping[str, int] = {},
    folder: Path | None = None,
    partner: str | AgentSpec | None = None,
    lag_ticks: int | None = None,
) -> Iterator[Score | Failure]:
    """Checks the request at once, then gives the runs' outcomes in order as they are played.

    Any seats after the first go to `partner`, or else to the agent too.
    """
    spec = find(agent) if isinstance(agent, str) else agent
    setups = setups_of(challenge, [level] if level else [], rules)
    if difficulty is not None:
        check_known("difficulty", difficulty, SCOUTING_SECONDS)
        setups = with_rules(setups, {"scouting_seconds": SCOUTING_SECONDS[difficulty]})
    if partner and setups[0].seats == 1:
        shared = ", ".join(name for name, each in CHALLENGES.items() if GOALS[each.goal].seats > 1)
        raise AgentError(
            f"{challenge} is played alone: for a partner, choose the challenge {shared}"
        )
    other = find(partner) if isinstance(partner, str) else partner or spec
    team = [spec, *[other] * (setups[0].seats - 1)]
    lag_ticks = usual_lag(setups[0]) if lag_ticks is None else lag_ticks
    check_team(team, setups[0], lag_ticks)
    check_count("runs", runs, 1, MAX_RUNS)
    check_count("workers", workers, 1, MAX_WORKERS)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.glob("run-*.json")):
            raise AgentError(f"{folder} already holds recordings: choose another folder")
    play = partial(_play, team, lag_ticks, setups, seed, folder)
    return in_processes(play, range(runs), workers)


def summarise(outcomes: Sequence[Score | Failure]) -> dict[str, float]:
    """A failed run has no score, so it counts only in `failed_runs`."""
    scores = [each for each in outcomes if isinstance(each, Score)]
    counts: dict[str, float] = {"runs": len(scores), "failed_runs": len(outcomes) - len(scores)}
    if not scores:
        return counts
    if squads := [each for each in scores if isinstance(each, DefenceScore)]:
        counts |= {
            "mean_points": fmean(each.points for each in squads),
            "mean_falls": fmean(each.falls for each in squads),
        }
    return counts | {
        "median_collection": median(each.collection for each in scores),
        "completion_rate": fmean(each.completion for each in scores),
        "median_coverage": median(each.coverage for each in scores),
        "simulated_seconds": sum(each.seconds for each in scores),
    }


def in_processes(
    play: Callable[[Asked], Played], runs: Sequence[Asked], workers: int
) -> Iterator[Played]:
    """In the order of `runs`. One worker is this process itself."""
    if (workers := min(workers, len(runs))) == 1:
        yield from map(play, runs)
        return
    with ProcessPoolExecutor(workers) as pool:
        yield from pool.map(play, runs, chunksize=min(4, len(runs) // workers))


def _play(
    team: Sequence[AgentSpec],
    lag_ticks: int | None,
    setups: Sequence[Setup],
    seed: int,
    folder: Path | None,
    number: int,
) -> Score | Failure:
    """A run depends on the seed and its number alone, so every agent meets the same items."""
    seeds = Random(f"{seed}/{number}")
    setup = replace(setups[number % len(setups)], seed=seeds.randint(0, MAX_SEED))
    try:
        recorder = run_specs(team, setup, seeds.randint(0, MAX_SEED), lag_ticks)
    except AgentError as error:
        return Failure(number + 1, str(error))
    if folder:
        path = folder / f"run-{number + 1:06}.json"
        path.write_text(dumps(recorder.recording()), encoding="utf-8")
    return score(recorder.world)
