from django import template
from django.utils import timezone

from studies.launching.agreement import closed_door
from studies.launching.costs import money
from studies.models import Listing

register = template.Library()
register.filter("in_currency", money)


@register.filter
def lets_people_in(listing: Listing) -> bool:
    return listing.is_recruiting and not closed_door(listing, timezone.now())
