from typing import Any

from django import template
from django.utils import timezone

from console.access import log_look
from studies.models import Listing
from studies.recruiting.prolific.tally import Tally

register = template.Library()


@register.simple_tag(takes_context=True)
def tally_with_ids(context: Any, listing: Listing) -> Tally:
    """For an owner's page. Seeing ids goes into the study's log."""
    tally = Tally(listing, timezone.now(), quoting=True)
    if tally.differences:
        log_look(context["request"], listing.phase.study, "recruiter ids")
    return tally
