"""Making a study's pool from a table of paths: all of it, or none."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from io import BytesIO
from uuid import UUID

from django.db import transaction

from analysis.paths.grounds import Layout
from analysis.paths.runs import Paths
from replays.clips import enqueue_video, order_clip
from replays.files import claim, new_file, release
from replays.models import Clip, Run, StoredLevel
from replays.overlays import Overlays
from replays.storage.models import LostFile
from replays.units import TICKS_PER_SECOND
from replays.uploads import UploadError, stored_maps
from studies.design.pool import Pool
from studies.models import Member, Study
from studies.pool.encoder import encoder_of
from studies.pool.paths.planning import Plan, Planned, plan_pool
from studies.pool.paths.removing import discard_sets
from studies.pool.paths.stored import members_of, who_played
from studies.pool.uploads.stored import open_pool

# Each run's digest, and the window of the clips.
Identity = tuple[frozenset[str], int, int]


@dataclass(frozen=True)
class Outcome:
    added: int
    removed: int
    unchanged: int
    notes: list[str]

    def __str__(self) -> str:
        return (
            f"Sets added: {self.added}. Removed: {self.removed}. Already there: {self.unchanged}."
        )


def import_paths(
    study: Study,
    paths: Paths,
    withdrawals: Callable[[Study], Callable[[str], bool]],
    *,
    human: str,
    layout: Layout,
    seed: int,
    replace: bool,
) -> Outcome:
    """Afterwards the pool is this table's draw, so that the report can say how it was taken.

    `withdrawals` tells who has been erased. Only with `replace` may any set be removed.
    """
    pool = open_pool(study, "paths")
    if paths.simulated and not study.demo:
        raise UploadError(
            f"{paths.file} says that its people are simulated, and those count only in a demo. "
            "To try it, put `demo: true` in the study file."
        )
    plan = plan_pool(study, pool, paths, human, layout, seed, withdrawals(study))
    # Files are copied before the transaction, which would otherwise keep participants waiting.
    with ExitStack() as stack:
        stored = StoredLevel.objects.filter(pk__in=plan.pictures)
        whole = {level.pk for level in stored if not stored_maps.is_lost(level)}
        copies = {
            level: stack.enter_context(new_file("maps", BytesIO(png), ".png"))
            for level, png in plan.pictures.items()
            if level not in whole
        }
        with transaction.atomic():
            study.lock()
            withdrew = any(map(withdrawals(study), (who_played(s.runs[0]) for s in plan.sets)))
            gone = StoredLevel.objects.filter(pk__in=whole).count() < len(whole)
            if withdrew or gone or open_pool(study, "paths") != pool:
                raise UploadError("The study was changed during the import. Please try again.")
            return _store(study, pool, plan, copies, replace)


def _store(study: Study, pool: Pool, plan: Plan, copies: dict[str, str], replace: bool) -> Outcome:
    members = list(members_of(study).select_related("clip_set", "clip", "run__level"))
    there = _identities([each for each in members if not each.clip_set.dropped_because])
    sets, notes = _without_the_dropped(plan.sets, members), list(plan.notes)
    if len(sets) < len(plan.sets):
        notes.append(f"Sets that stay out for a dropped clip: {len(plan.sets) - len(sets)}.")
    start = pool.start * TICKS_PER_SECOND
    wanted = {(_digests(each), start, each.end_tick): each for each in sets}
    stale = [there[identity] for identity in there.keys() - wanted.keys()]
    if stale and not replace:
        raise UploadError(
            f"The pool has {len(there)} sets, and this import would remove {len(stale)} of them, "
            "with any pilot's judgments of them. If you want that, choose to replace the pool."
        )
    discard_sets(study, stale)

    for level in {each.runs[0].level.pk: each.runs[0].level for each in sets}.values():
        _keep_level(study, level, copies.get(level.pk))
    known = Run.objects.filter(pk__in=members_of(study).values("run"))
    runs = {run.log["digest"]: run for run in known}
    new = [each for identity, each in wanted.items() if identity not in there]
    for each in new:
        _keep_set(study, each, start, runs)
    people = [runs[each.runs[0].log["digest"]] for each in sets]
    for run in people:
        run.log["draw"] = plan.draw
    Run.objects.bulk_update(people, ["log"], batch_size=100)
    return Outcome(len(new), len(stale), len(wanted) - len(new), notes)


def _digests(planned: Planned) -> frozenset[str]:
    return frozenset(run.log["digest"] for run in planned.runs)


def _identities(members: list[Member]) -> dict[Identity, UUID]:
    sets = defaultdict(list)
    for member in members:
        sets[member.clip_set_id].append(member)
    return {
        (frozenset(each.run.log["digest"] for each in own), clip.start_tick, clip.end_tick): key
        for key, own in sets.items()
        for clip in [own[0].video]
    }


def _without_the_dropped(sets: list[Planned], members: list[Member]) -> list[Planned]:
    """The cause of a dropped set stays out, also on another map or in another set."""

    def marks(run: Run) -> set[object]:
        names = run.source, run.level.name, run.log["player"], run.log["name"]
        return {names, run.log["digest"]}

    causes = (each.run for each in members if each.clip_set.dropped_source == each.source)
    barred = set().union(*map(marks, causes))
    return [each for each in sets if all(barred.isdisjoint(marks(run)) for run in each.runs)]


def _keep_level(study: Study, level: StoredLevel, picture: str | None) -> None:
    if not (earlier := StoredLevel.objects.filter(pk=level.pk).first()):
        level.save(force_insert=True)
    if not picture:
        return
    claim(picture)
    StoredLevel.objects.filter(pk=level.pk).update(picture=picture)
    if earlier:
        LostFile.objects.filter(name=earlier.picture.name).delete()
        release(earlier.picture.name)
        for clip in Clip.objects.without_video().filter(run__level=level):
            enqueue_video(clip, study.group)


def _keep_set(study: Study, planned: Planned, start: int, stored: dict[str, Run]) -> None:
    clip_set = study.sets.create(built=True, simulated=planned.runs[0].simulated)
    encoder = encoder_of(study, planned.runs[0].game)
    for new in planned.runs:
        if not (run := stored.get(new.log["digest"])):
            run = stored[new.log["digest"]] = new
            run.save(force_insert=True)
        clip = order_clip(run, start, planned.end_tick, Overlays(), study.group, encoder)
        clip_set.members.create(source=run.source, player=run.log["player"], run=run, clip=clip)
