"""Which method a study's intervals use.

A design that was stored before there was a choice names none, and means Banerjee's. It stays as it
was stored, because its pre-registration is compared with it.
"""

from typing import Any

from analysis.intervals import DEFAULT_METHOD, Method
from studies.design.phases import UNNAMED_INTERVAL
from studies.design.schema import Design


def with_interval(design: Design, earlier: Design | None) -> Design:
    """As it is to be stored. `earlier` is the study's latest version."""
    if not design.judge:
        return design
    method: Method | None = design.judge.interval or DEFAULT_METHOD
    is_old = earlier and earlier.judge and not earlier.judge.interval
    if is_old and design.judge.interval in (None, UNNAMED_INTERVAL):
        method = None
    judge = design.judge.model_copy(update={"interval": method})
    return design.model_copy(update={"judge": judge})


def naming_interval(content: dict[str, Any]) -> dict[str, Any]:
    """A stored design's content for a study file, in which no method would mean the default."""
    if "judge" not in content:
        return content
    judge = content["judge"]
    return content | {"judge": judge | {"interval": judge.get("interval", UNNAMED_INTERVAL)}}
