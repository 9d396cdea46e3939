"""Giving a study the web builds that its play steps name."""

from django.db import transaction
from django.db.models import Q

from replays.builds import BuildError
from replays.builds.packing import Packed
from replays.files import claim, new_file
from replays.storage.base import FileLost
from replays.storage.models import LostFile
from studies.design.parsing import StudyError
from studies.models import Study, Version
from studies.models.builds import Build, steps_with_builds
from studies.versions import store_design


def names_of(study: Study) -> list[str]:
    return list(dict.fromkeys(step.build for step in steps_with_builds(study.design)))


def fixed_names(study: Study) -> set[str]:
    """Those of the builds that an opened phase plays."""
    steps = (step for kind in study.opened_phases for step in steps_with_builds(study.design, kind))
    return {step.build for step in steps}


def latest_of(study: Study, name: str) -> Build | None:
    return study.builds.filter(name=name).last()


def add_build(study: Study, name: str, packed: Packed) -> bool:
    """Makes a new version of the design. False if the study has these very files already.

    They are stored again even so, which mends a file that was lost.
    """
    if name not in (names := names_of(study)):
        known = f"It has: {', '.join(names)}." if names else "Give a play step `game: build` first."
        raise BuildError(f"No play step of this study names a build '{name}'. {known}")
    with new_file("builds", packed.file, ".zip") as stored, transaction.atomic():
        study.lock()
        study = Study.objects.get(pk=study.pk)
        earlier = latest_of(study, name)
        is_new = not earlier or earlier.fingerprint != packed.fingerprint
        if is_new and name in fixed_names(study):
            raise BuildError(
                f"People play '{name}' in a phase that has been opened, so it cannot change. "
                "To use another build, duplicate the study."
            )
        claim(stored)
        added = study.builds.create(
            name=name,
            file=stored,
            size=packed.file.seek(0, 2),
            fingerprint=packed.fingerprint,
            entries=packed.entries,
            manifest=packed.manifest.model_dump(),
        )
        _delete_unneeded(added)
        try:
            store_design(study.design)
        except StudyError as error:
            raise BuildError(str(error)) from None
    return is_new


def _delete_unneeded(added: Build) -> None:
    """A pilot's players keep the version of the design that they consented to."""
    in_use = Version.objects.filter(study=added.study, participants__isnull=False).distinct()
    played = {step.fingerprint for each in in_use for step in steps_with_builds(each.design)}
    others = added.study.builds.filter(name=added.name).exclude(pk=added.pk)
    unneeded = others.filter(Q(fingerprint=added.fingerprint) | ~Q(fingerprint__in=played - {None}))
    LostFile.objects.filter(name__in=unneeded.values("file")).delete()
    unneeded.delete()


def copy_builds(original: Study, copy: Study) -> None:
    """Each study owns its files, so that deleting one leaves the other whole."""
    for name in names_of(copy):
        if not (build := latest_of(original, name)):
            continue
        try:
            file = build.file.open("rb")
        except FileLost:
            # The copy's checklist asks for it.
            continue
        with file, new_file("builds", file, ".zip") as stored, transaction.atomic():
            claim(stored)
            build.pk, build.study, build.file = None, copy, stored
            build.save(force_insert=True)
            store_design(copy.versions.latest("number").design)
