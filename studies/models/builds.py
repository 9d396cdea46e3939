from typing import Any

from django.db import models
from django.utils import timezone

from replays.builds.naming import NamesABuild
from replays.fields import JSONText
from replays.files import owns_its_files
from replays.models import Run
from studies.design.schema import Design
from studies.models.studies import Study


@owns_its_files
class Build(models.Model):
    """One upload of a web build. Earlier ones stay for as long as somebody's runs need them."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="builds")
    name = models.CharField(max_length=50)
    uploaded_at = models.DateTimeField(default=timezone.now)
    size = models.PositiveIntegerField()
    # As `replays.builds.packing.Packed` has them.
    file = models.FileField()
    fingerprint = models.CharField(max_length=64, db_index=True)
    entries = JSONText()
    manifest = JSONText()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


@owns_its_files
class FilmPiece(models.Model):
    """A few seconds of a run's film, until all of them have come."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="film_pieces")
    # The page that sent it. Only that of the run's batches counts.
    tab = models.CharField(max_length=40)
    number = models.PositiveSmallIntegerField()
    file = models.FileField()
    size = models.PositiveIntegerField()
    # As JSON. Only the last piece has it.
    report = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "tab", "number"], name="one_film_piece_a_number")
        ]

    def __str__(self) -> str:
        return f"piece {self.number} of {self.run_id}"


def steps_with_builds(design: Design, kind: str | None = None) -> list[Any]:
    """In one phase, or in both."""
    phases = (phase for name, phase in design.phases.items() if kind in (None, name))
    return [step for phase in phases for step in phase.steps if isinstance(step, NamesABuild)]


def with_uploads(design: Design, study: Study) -> Design:
    """Each step gets the fingerprint of the study's latest upload of its build, and no other."""
    if not steps_with_builds(design):
        return design
    latest = dict(study.builds.values_list("name", "fingerprint"))
    content = design.model_dump(mode="json", exclude_none=True)
    for kind, phase in design.phases.items():
        for step, fields in zip(phase.steps, content[kind]["steps"], strict=True):
            if isinstance(step, NamesABuild):
                fields["fingerprint"] = latest.get(step.build)
    return Design.model_validate(content)
