from django import template

from studies.launching.costs import money

register = template.Library()
register.filter("in_currency", money)
