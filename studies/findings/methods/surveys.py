"""Questionnaires on other sites, of which only the coming and going is known."""

from collections.abc import Iterator

from django.utils import timezone

from studies.counted import counted_participants
from studies.design.survey import site_of
from studies.findings.methods.steps import in_conditions
from studies.findings.methods.words import count, listed
from studies.models import Study
from studies.surveys.tallies import tallies, trips


def sentences(study: Study, kind: str, role: str) -> Iterator[str]:
    phase, people = study.phases.get(kind=kind), counted_participants(study)
    for tally in tallies(phase, people, timezone.now()):
        if not tally.opened:
            continue
        step = tally.step
        went = trips(phase).filter(step=step.name, participant__in=people)
        # An amendment may have changed the address.
        versions = study.versions.filter(pk__in=went.values("participant__version"))
        sites = {
            site_of(address)
            for version in versions
            for theirs in version.design.phases[kind].surveys
            if theirs.name == step.name
            for address in theirs.all_addresses
        }
        skipped = f", and {tally.skipped} went on without it" * bool(tally.skipped)
        yield (
            f"Of {count(tally.opened, role)}{in_conditions(step.only)} who opened the "
            f"questionnaire “{step.name}” on {listed(sorted(sites), 'or')}, {tally.returned} came "
            f"back with the code from its end{skipped}. Its answers are not part of these data."
        )
