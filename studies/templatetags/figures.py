"""Numbers in a report. One that is unknown shows as a dash."""

from django import template

register = template.Library()

UNKNOWN = "\N{EN DASH}"


@register.filter
def number(value: float | str | None, spec: str = ".2f") -> str:
    if value is None or isinstance(value, str):
        return UNKNOWN
    without_minus_zero = f"+z{spec[1:]}" if spec.startswith("+") else f"z{spec}"
    return format(value, without_minus_zero).replace("-", "\N{MINUS SIGN}")


@register.filter
def percent(value: float | str | None) -> str:
    return number(value, ".0%")


@register.filter
def points(value: float | str | None) -> str:
    """Their scale is unknown, so four figures are shown, or all that come before the point."""
    return number(value, ",.0f" if isinstance(value, int | float) and abs(value) >= 1000 else ".4g")


@register.filter
def p_value(value: float | str | None) -> str:
    return "< 0.001" if isinstance(value, float) and value < 0.001 else number(value, ".3f")


@register.simple_tag
def interval(low: float | None, high: float | None, spec: str = ".2f") -> str:
    if low is None or isinstance(low, str):
        return UNKNOWN
    return f"{number(low, spec)} to {number(high, spec)}"
