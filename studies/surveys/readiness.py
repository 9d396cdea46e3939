"""What the checklist says of a phase's outside questionnaires."""

from collections.abc import Iterator

from django.template.defaultfilters import pluralize

from studies.design.survey import Survey
from studies.models import Phase
from studies.models.surveys import RETURNED
from studies.surveys.tallies import trips


def doubts_on_surveys(phase: Phase) -> Iterator[str]:
    for step in phase.design.surveys:
        for doubt in _doubts(phase, step):
            yield f"“{step.name}”: {doubt}"
    outside = max(
        sum(step.minutes for step in phase.design.surveys if step.is_for(condition))
        for condition in phase.design.conditions or [""]
    )
    if (whole := phase.design.minutes) and whole <= outside:
        yield (
            f"They take {outside} minute{pluralize(outside)}, but the whole phase is said to take "
            f"{whole}. Include them in its expected duration."
        )


def _doubts(phase: Phase, step: Survey) -> Iterator[str]:
    came_back = trips(phase).filter(
        step=step.name, outcome__in=RETURNED, participant__simulated=False
    )
    if step.returns_by == "redirect":
        came_back = came_back.filter(outcome="redirect")
    if not came_back.exists():
        yield "nobody has come back from it yet. Set up its way back, and try that in a pilot."
    if any(address.lower().startswith("http:") for address in step.all_addresses):
        yield "an address has http, so answers would travel unencrypted."
    if not phase.design.conditions and any("{condition}" in each for each in step.all_addresses):
        yield "an address has {condition}, but the phase has no conditions."
    offered, own = phase.study.design.languages, {each.language for each in step.addresses}
    if unused := ", ".join(sorted(own - set(offered))):
        yield f"it has an address for {unused}, which the study does not offer."
    lacking = ", ".join(language for language in offered[1:] if language not in own)
    if lacking and "{language}" not in step.address:
        yield f"it has no address for {lacking}, and is not told the language."
