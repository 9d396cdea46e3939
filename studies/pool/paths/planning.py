"""From a table to the sets that a pool is to hold. Nothing is stored here."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.cells import fold
from analysis.paths import loggers
from analysis.paths.choosing import choose_sets, shared_levels
from analysis.paths.grounds import Ground, Layout, fitted, ground_of
from analysis.paths.loggers import FINEST, Lattice, Logger
from analysis.paths.runs import Floats, Paths, on_unnamed_players
from analysis.tables import listed
from replays.counts import count
from replays.games.registry import PATHS
from replays.models import HUMAN, Run, StoredLevel
from replays.paths import SAMPLES_PER_SECOND, pack_tiles, unpack
from replays.units import TICKS_PER_SECOND, WIDTH
from replays.uploads import UploadError
from studies.design.pool import Pool
from studies.models import Study
from studies.pool.paths.stored import LOG_FORMAT, Draw, asked_for, who_played

USUAL_SETS, MOST_SETS = 60, 1000
# The share of its level's longer side within which a clip's avatar seems to stay put.
TINY = 0.03
MAY_SHOW = "Judges may still see a difference: log all sources alike."


class Planned(NamedTuple):
    """A set. Its runs are not saved yet, and the person's is the first."""

    runs: list[Run]
    end_tick: int


@dataclass(frozen=True)
class Plan:
    sets: list[Planned]
    draw: Draw
    # By the level's hash.
    pictures: dict[str, bytes]
    notes: list[str]


def plan_pool(
    study: Study,
    pool: Pool,
    paths: Paths,
    human: str,
    layout: Layout,
    seed: int,
    has_withdrawn: Callable[[str], bool],
) -> Plan:
    notes, layout = list(paths.notes), fitted(layout, paths)
    runs = _under_the_pools_names(paths, pool, human, notes)
    long = runs[runs["seconds"] + 1e-4 >= pool.start + pool.shortest]
    _check_enough(long, pool, paths.file)
    most = pool.sets or USUAL_SETS
    chosen = choose_sets(long, HUMAN, pool.uploaded, most, pool.sets_per_player, seed)
    if len(chosen) > MOST_SETS:
        raise UploadError(f"A pool takes at most {MOST_SETS:,} sets of paths. Lower pool.sets.")
    taken = runs.loc[sorted({run for each in chosen for run in each})]

    on_levels = paths.runs[paths.runs["level"].isin(taken["level"])].groupby("level")
    grounds = {str(name): ground_of(paths, own, layout, notes) for name, own in on_levels}
    levels = {name: _level(study, name, ground) for name, ground in grounds.items()}
    logged = {name: loggers.logger_of(paths, runs[runs["source"] == name]) for name in pool.sources}
    pixel = min(ground.edges.right - ground.edges.left for ground in grounds.values()) / WIDTH
    interval, lattice, warnings = _as_one_logger(logged, pool, pixel)
    sampled = loggers.sampled(paths, taken, interval, lattice, 1 / SAMPLES_PER_SECOND)
    made = {
        index: _run(row, grounds[row["level"]].in_cells(places), levels[row["level"]], paths)
        for (index, row), places in zip(taken.iterrows(), sampled, strict=True)
    }
    sets = _with_one_clip_a_run(
        [_set([made[run] for run in each], pool) for each in chosen], pool, notes
    )
    staying = [each for each in sets if not has_withdrawn(who_played(each.runs[0]))]
    if len(staying) < len(sets):
        notes.append(f"Sets left out because their player was erased: {len(sets) - len(staying)}.")

    totals, people = runs["source"].value_counts(), long[long["source"] == HUMAN]
    draw = Draw(
        seed=seed,
        asked=asked_for(pool),
        runs={name: int(totals[name]) for name in pool.sources},
        too_short={
            name: int(totals[name] - (long["source"] == name).sum()) for name in pool.sources
        },
        unmatched=int((~people["level"].isin(shared_levels(long, pool.sources))).sum()),
        has_levels=bool(runs["level"].nunique() > 1),
        samples_per_second=1 / interval if interval > FINEST else 0,
        grain=lattice.grain,
        warnings=warnings,
    )
    pictures = {levels[name].pk: each.picture.png for name, each in grounds.items() if each.picture}
    notes += on_unnamed_players(taken[taken["source"] == HUMAN])
    notes += [*_on_the_choice(staying, draw, pool), *warnings]
    return Plan(staying, draw, pictures, list(dict.fromkeys(notes)))


def _under_the_pools_names(paths: Paths, pool: Pool, human: str, notes: list[str]) -> pd.DataFrame:
    """A pool's names are in lower case and have no spaces or stops, which a table's may."""

    def plain(name: str) -> str:
        return re.sub(r"[\W_]+", "-", fold(name))

    names = {paths.source_named(human): HUMAN}
    others = [name for name in paths.runs["source"].unique() if name not in names]
    for agent in pool.uploaded:
        exact = [name for name in others if fold(name) == agent]
        alike = exact or [name for name in others if plain(name) == plain(agent)]
        if len(alike) != 1 or alike[0] in names:
            raise UploadError(
                f"The study has the agent '{agent}', and {paths.file} has no source of that name. "
                f"Its agents are: {listed(others) or 'none'}. Bring all sources in one table."
            )
        names[alike[0]] = agent
    if unused := [name for name in others if name not in names]:
        notes.append(f"Sources that are not under pool.uploaded, and so unused: {listed(unused)}.")
    return paths.runs.assign(source=paths.runs["source"].map(names)).dropna(subset="source")


def _check_enough(long: pd.DataFrame, pool: Pool, file: str) -> None:
    if lacking := [name for name in pool.sources if not (long["source"] == name).any()]:
        raise UploadError(
            f"No run of {listed(lacking, ' or ')} in {file} lasts the "
            f"{pool.start + pool.shortest} s that a clip needs. Check the time unit, or lower "
            "pool.start or pool.least_seconds."
        )
    if not shared_levels(long, pool.sources):
        raise UploadError(
            f"No level of {file} has a long enough run of every source, so judges could tell the "
            "sources by their levels. Let the agents play the people's levels."
        )


def _as_one_logger(
    logged: dict[str, Logger], pool: Pool, pixel: float
) -> tuple[float, Lattice, list[str]]:
    """Brings all down to the coarsest logger, if a clip would show the difference.

    The control is meant to stand out, so it sets nothing. Neither does a source that moves a square
    at a time: that is how it plays, and fewer samples would cut the others' corners.
    """
    logged = {name: each for name, each in logged.items() if name != pool.control}
    smooth = [each for each in logged.values() if not each.is_stepwise]
    interval, lattice, warnings = FINEST, Lattice(), []
    ticks = [max(each.tick, FINEST) for each in logged.values()]
    if max(ticks) > (1 + loggers.ALIKE) * min(ticks):
        interval = max([FINEST, *(each.tick for each in smooth)])
        done = f"All are drawn from {1 / interval:.3g} samples a second. " * (interval > FINEST)
        rates = loggers.each_logger(logged, "rate")
        warnings.append(f"The sample rates differ ({rates}). {done}{MAY_SHOW}")
    if loggers.common_lattice(*logged.values()).grain > pixel / 2:
        lattice = max([Lattice(), *(each.lattice for each in smooth)])
        lattice = lattice if lattice.grain > pixel / 2 else Lattice()
        done = f"All are rounded to {lattice.grain:g}. " * bool(lattice.grain)
        roundings = loggers.each_logger(logged, "rounding")
        warnings.append(f"The rounding of positions differs ({roundings}). {done}{MAY_SHOW}")
    return interval, lattice, warnings


def _level(study: Study, name: str, ground: Ground) -> StoredLevel:
    """Known by all that a clip shows of it, so another map makes another level."""
    shown = study.group, name, ground.edges, ground.size, ground.picture and ground.picture.png
    columns, rows = ground.size
    return StoredLevel(
        hash=_digest(shown)[:16],
        game=PATHS,
        name=name,
        columns=columns,
        rows=rows,
        edges=list(ground.edges),
    )


def _run(row: pd.Series, cells: Floats, level: StoredLevel, paths: Paths) -> Run:
    path, is_human = pack_tiles(cells, level.size), row["source"] == HUMAN
    said = {"name": row["run"], "player": fold(row["player"])[:100] * is_human}
    # Two people who walked alike are two runs, and an agent that did is one.
    digest = _digest((row["source"], level.pk, path, paths.simulated, said if is_human else None))
    moved = np.flatnonzero((cells != cells[0]).any(axis=1))
    run = Run(
        source=row["source"],
        simulated=paths.simulated,
        state=Run.State.CHECKED,
        game=PATHS,
        level=level,
        path=path,
        first_move=int(moved[0]) / SAMPLES_PER_SECOND if len(moved) else None,
        log={"format": LOG_FORMAT, "digest": digest} | said,
    )
    run.counts = count(run)
    return run


def _digest(identity: object) -> str:
    return hashlib.sha256(repr(identity).encode()).hexdigest()


def _set(runs: list[Run], pool: Pool) -> Planned:
    """Its clips end together, with its shortest run, so that their length tells nothing."""
    samples = min(len(unpack(run.path)) - 1 for run in runs)
    wanted = (pool.start + (pool.seconds or 0)) * TICKS_PER_SECOND
    return Planned(runs, min(samples * TICKS_PER_SECOND // SAMPLES_PER_SECOND, wanted))


def _with_one_clip_a_run(sets: list[Planned], pool: Pool, notes: list[str]) -> list[Planned]:
    """Sets that share an agent's run end together. The control shortens nobody's clips.

    Cut to several lengths, one run would count as several in the verdict, and a judge could see it
    twice.
    """
    shared = defaultdict(list)
    for at, each in enumerate(sets):
        for run in each.runs[1:]:
            if run.source != pool.control:
                shared[run.log["digest"]].append(at)
    ends = np.array([each.end_tick for each in sets])
    while uneven := [places for places in shared.values() if np.ptp(ends[places])]:
        for places in uneven:
            ends[places] = ends[places].min()
    if cut := sum(end < each.end_tick for end, each in zip(ends, sets, strict=True)):
        notes.append(
            f"Sets that are cut shorter, to end with others that have the same run of an agent: "
            f"{cut:,}. For longer clips, bring more different runs, or raise pool.least_seconds."
        )
    return [Planned(each.runs, int(end)) for each, end in zip(sets, ends, strict=True)]


def _on_the_choice(sets: list[Planned], draw: Draw, pool: Pool) -> Iterator[str]:
    people = [each.runs[0] for each in sets]
    usable = draw["runs"][HUMAN] - draw["too_short"][HUMAN] - draw["unmatched"]
    if usable > len(sets):
        yield (
            f"Of {usable:,} usable human runs, {len(sets):,} were drawn with seed {draw['seed']}. "
            f"pool.sets allows {pool.sets or USUAL_SETS}, and pool.sets_per_player "
            f"{pool.sets_per_player}."
        )
    if short := [f"{n:,} of {name}" for name, n in draw["too_short"].items() if n]:
        yield f"Runs under the {pool.start + pool.shortest} s that a clip needs: {listed(short)}."
    if draw["unmatched"]:
        yield f"Human runs on levels that some agent lacks: {draw['unmatched']:,}."
    for at, agent in enumerate(pool.uploaded, 1):
        if (different := len({each.runs[at].log["digest"] for each in sets})) < len(sets):
            yield f"Different paths of {agent}: {different}. Some are used in several sets."
    window = slice(*(at * SAMPLES_PER_SECOND for at in (pool.start, pool.start + pool.shortest)))
    spans = [
        np.ptp(unpack(run.path)[window, :2], axis=0).max() / max(run.level.size) for run in people
    ]
    if spans and np.median(spans) < TINY:
        yield "On the map, most people hardly move in a clip. Check the edges and the time unit."
