"""For the pages on which people are paid through Prolific."""

from django import template

from studies.models import Listing
from studies.recruiting.prolific.paying.review import Formula, Review, review_of

register = template.Library()


@register.simple_tag
def payments_of(listing: Listing) -> Review:
    return review_of(listing, Formula())
