"""An approval cannot be undone, so a list that is shown again keeps the owner's ticks.

They travel in its address, as keyed hashes: an address ends up in logs, where no id belongs.
"""

from typing import TypeVar

from django.http import QueryDict
from django.utils.crypto import salted_hmac

from studies.recruiting.prolific.paying.review import Review, ToPay, ToReturn

Line = TypeVar("Line", ToPay, ToReturn)


def ticks_in(form: QueryDict, review: Review) -> dict[str, str]:
    """For the query: the lines that were shown and left unticked, and the doubtful ones ticked."""
    shown = set(form.get("shown", "").split())
    ticked = {*form.getlist("pay"), *form.getlist("return")}
    lines: list[ToPay | ToReturn] = [*review.to_pay, *review.to_return]
    doubtful = {line.key for line in lines if not line.ticked}
    changed = {"off": shown - ticked, "on": ticked & doubtful}
    return {name: ".".join(map(_hash, sorted(keys))) for name, keys in changed.items() if keys}


def as_ticked(query: QueryDict, lines: list[Line]) -> list[Line]:
    on, off = (set(query.get(name, "").split(".")) for name in ("on", "off"))
    hashed = ((_hash(line.key), line) for line in lines)
    return [
        line._replace(ticked=key in on or (line.ticked and key not in off)) for key, line in hashed
    ]


def _hash(key: str) -> str:
    return salted_hmac("ticks", key, algorithm="sha256").hexdigest()[:8]
