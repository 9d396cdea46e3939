"""For the pages on which people are paid through Prolific."""

from django import template

from studies.models import Bonus, Listing
from studies.recruiting.prolific.paying.review import Formula, Review, review_of

register = template.Library()


@register.simple_tag
def payments_of(listing: Listing) -> Review:
    return review_of(listing, Formula())


@register.simple_tag
def bonuses_to_decide(listing: Listing) -> int:
    return listing.bonuses.filter(state__in=Bonus.TO_DECIDE).exclude(recruit=None).count()
