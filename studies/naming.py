"""How a study's sources are named and coloured, and long lists cut, on every page alike."""

from analysis.figures.style import source_colours
from replays.models import HUMAN
from studies.design.schema import Design
from studies.models import Study


def source_label(source: str, simulated: int, total: int) -> str:
    """Scripts that stand in for humans are never called human."""
    if source != HUMAN or not simulated:
        return source
    return "simulated stand-in" if simulated == total else "human and simulated stand-in"


def baseline_words(simulated: int, total: int) -> str:
    if not simulated:
        return "the humans"
    return "the simulated stand-ins" if simulated == total else "the humans and simulated stand-ins"


def partner_words(simulated: int, total: int) -> str:
    return baseline_words(simulated, total) if simulated else "the human partners"


def sources_of(design: Design) -> list[str]:
    """Of the clips, and then of the live test's partners."""
    named = (name for part in (design.pool, design.live) if part for name in part.sources)
    return list(dict.fromkeys(named)) or [HUMAN]


def colours_of(study: Study) -> dict[str, str]:
    return source_colours(sources_of(study.design))


def some_of(names: list[str], most: int = 10) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
