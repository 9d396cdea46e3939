from typing import Any

from django import template
from django.utils import timezone

from studies.models import Phase
from studies.surveys.tallies import current_tallies

register = template.Library()


@register.inclusion_tag("console/surveys_summary.html")
def surveys_of(phase: Phase, *, with_link: bool = False) -> dict[str, Any]:
    """A line for each outside questionnaire."""
    tallies = current_tallies(phase, timezone.now())
    withdrawals = phase.withdrawals.count() if tallies and with_link else 0
    return {"phase": phase, "tallies": tallies, "with_link": with_link, "withdrawals": withdrawals}
