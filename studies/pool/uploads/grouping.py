"""Which uploaded clips make a set."""

from collections import defaultdict

from replays.models import Run
from replays.uploads import UploadError
from studies.models import Study
from studies.naming import some_of
from studies.pool.uploads.manifest import Entry
from studies.pool.uploads.stored import uploads_of, uploads_with_members


def place(study: Study, run: Run, entry: Entry) -> None:
    """In the set that the manifest names, or else in one of its own."""
    named = study.sets.filter(members__run__clips__upload__set_name=entry.set)
    clip_set = (named.first() if entry.set else None) or study.sets.create(built=True)
    if rival := clip_set.members.filter(source=entry.source).first():
        raise UploadError(
            f"{entry.place}: the set '{entry.set}' already has a video of {entry.source}, "
            f"{uploads_of(study).get(clip__run=rival.run_id)}. Remove that one first."
        )
    clip_set.members.create(source=entry.source, player=entry.player, run=run)


def match_for_pairs(study: Study) -> list[str]:
    """Moves agents' clips that name no set to human clips of their level, and says what is left.

    Without humans, the first agent's clips take their place.
    """
    judge, pool = study.design.judge, study.design.pool
    if not (judge and pool and any(step.clips != 1 for step in judge.judging)):
        return []
    host = pool.sources[0]
    kept = set(study.sets.kept().values_list("pk", flat=True))
    uploads = {m: upload for upload, m in uploads_with_members(study) if m.clip_set_id in kept}
    members = list(uploads)
    sources = defaultdict(set)
    for member in members:
        sources[member.clip_set_id].add(member.source)

    free = [member for member in members if not uploads[member].set_name]
    of_host = defaultdict(list)
    for member in free:
        if member.source == host:
            of_host[member.run.level_id].append(member.clip_set_id)
    for member in free:
        hosts = [
            each for each in of_host[member.run.level_id] if member.source not in sources[each]
        ]
        if hosts and host not in sources[member.clip_set_id]:
            # The emptiest, as each of a judge's pairs needs a set of its own.
            member.clip_set_id = min(hosts, key=lambda each: len(sources[each]))
            member.save(update_fields=["clip_set"])
            sources[member.clip_set_id].add(member.source)
    study.sets.filter(members=None, round=None).delete()

    paired = {
        each
        for each, found in sources.items()
        if len(found) > 1 and (host in found or not pool.has_humans)
    }
    if not (left := [uploads[each].name for each in members if each.clip_set_id not in paired]):
        return []
    return [f"Left without a partner, and so in no pair: {some_of(left)}."]
