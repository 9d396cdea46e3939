"""Numbers in a report. One that is unknown shows as a dash."""

import re
from datetime import datetime

from django import template

from analysis.wording import decimals_for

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
    return f"{end(low, spec)} to {end(high, spec)}"


@register.filter
def end(value: float | str | None, spec: str = "+.2f") -> str:
    """Of an interval. That of a difference gets the decimals that show on which side of 0 it is."""
    if isinstance(value, float) and (signed := re.fullmatch(r"\+\.(\d)f", spec)):
        spec = f"+.{decimals_for(value, int(signed[1]))}f"
    return number(value, spec)


@register.filter
def warning(text: str) -> str:
    """Of the blinding audit, whose frozen wording gives collection as a bare share."""
    if not text.startswith("The score differs") or " points " in text:
        return text
    return re.sub(r"(?<= )[\d.]+(?= for )", lambda n: f"{float(n[0]):.1%} collection", text)


@register.filter
def within(value: float | str | None, limit: float | str) -> float | str | None:
    """Cuts an interval's end at the largest difference that there can be, if there is one."""
    if value is None or isinstance(value, str) or isinstance(limit, str):
        return value
    return max(-limit, min(value, limit))


@register.filter
def assignments(values: dict[str, float]) -> str:
    return ", ".join(f"{name}\N{NO-BREAK SPACE}{value:.6g}" for name, value in values.items())


@register.filter
def money(value: float) -> str:
    return number(value, ",.2f")


@register.filter
def day(moment: str) -> str:
    """Of a time in ISO 8601, as stored results hold it."""
    at = datetime.fromisoformat(moment)
    return f"{at.day} {at:%B %Y}"


@register.filter
def day_and_time(moment: str) -> str:
    return f"{day(moment)}, {datetime.fromisoformat(moment):%H:%M} UTC"


@register.filter
def as_markdown(text: str) -> str:
    """One line that shows as it was typed."""
    return re.sub(r"[\\`*_\[\]<>#&|]", r"\\\g<0>", " ".join(text.split()))
