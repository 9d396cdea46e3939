"""All that a browser received in a turn but for the keys, as numbers and words."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.stats import trim_mean

from benchmarks.live.visitors import Heard, Turn
from replays.units import TICKS_PER_SECOND

# A match's own texts are the same for all but for their numbers, and there are many of them.
ROUTINE = "sealed", "pong"


def was_played(turn: Turn) -> bool:
    """On an overloaded machine, a page may not get into its match before that ends."""
    kinds = Counter(json.loads(text)["type"] for _, text in turn.match)
    return bool(turn.room and kinds["over"]) and min(kinds["sealed"], kinds["pong"]) > 1


def numbers_in(turn: Turn) -> dict[str, float]:
    kinds = defaultdict(list)
    for at, text in turn.match:
        message = json.loads(text)
        kinds[message["type"]].append(message | {"at": at, "size": len(text)})
    *asks, (told_at, told) = turn.room
    seals, pongs, joined, over = (
        kinds["sealed"],
        kinds["pong"],
        kinds["joined"][0],
        kinds["over"][0],
    )
    # The match's start by the browser's clock, from the quickest stamp.
    start = min(each["at"] - each["now"] / 1000 for each in [joined, *pongs])
    game = json.loads(told)["match"]["game"]

    numbers = {
        "wait": told_at - turn.began,
        "answers in the room": len(asks),
        "told after the last answer": told_at - (asks[-1][0] if asks else turn.began),
        "told before the start": start - told_at,
        "size of the telling": len(told),
        "seat": game["seat"],
        "seed": game["run"]["seed"],
        "joined after": joined["at"] - told_at,
        "joined at": joined["now"],
        "over at": over["at"] - start,
        "over after the last seal": over["at"] - seals[-1]["at"],
    }
    numbers |= {f"room: {k}": v for k, v in (json.loads(asks[-1][1]) if asks else {}).items()}
    for kind, messages in kinds.items():
        numbers[f"{kind}: count"] = len(messages)
        numbers |= _summary(f"{kind}: size", [each["size"] for each in messages])
    series = _round_trips(turn.said, seals, pongs) | {
        "seal's lag": [s["at"] - start - s["first"] / TICKS_PER_SECOND for s in seals],
        "gap between seals": np.diff([s["at"] for s in seals]),
        "ticks not yet kept": [s["first"] - s["kept"] for s in seals],
        "pong's way back": [p["at"] - start - p["now"] / 1000 for p in pongs],
        "ping's way there": np.diff([p["now"] - p["sent"] for p in pongs]),
    }
    for name, values in series.items():
        numbers |= _summary(name, values)
    return numbers | _of_pages(turn.pages, over["at"])


def words_in(turn: Turn) -> list[str]:
    texts = [text for _, text in turn.room + turn.pages]
    for _, text in turn.match:
        message = json.loads(text) | {"keys": None}
        texts.append(" ".join(message) if message["type"] in ROUTINE else json.dumps(message))
    return sorted(set(re.findall(r"\w+", " ".join(texts))))


def _round_trips(said: Heard, seals: list[dict], pongs: list[dict]) -> dict[str, np.ndarray]:
    """Of pings, and how much longer the page's own keys took to come back sealed."""
    sent = {}
    for at, text in said:
        message = json.loads(text)
        sent[message["type"], message.get("first", message.get("sent"))] = at
    pings = np.array([pong["at"] - sent["ping", pong["sent"]] for pong in pongs])
    keys = [seal["at"] - sent.get(("keys", seal["first"]), seal["at"]) for seal in seals]
    usual = trim_mean(pings, 0.1)
    return {"ping's round trip": pings, "keys held for": np.array(keys) - usual}


def _of_pages(pages: Heard, before: float) -> dict[str, float]:
    """The page with the question, and the one after the answer."""
    numbers = {}
    for number, (at, text) in enumerate(pages):
        numbers |= {f"page {number}: size": len(text), f"page {number}: wait": at - before}
        before = at
    return numbers


def _summary(name: str, values: Sequence[float]) -> dict[str, float]:
    quantiles = {f"p{share}": np.percentile(values, share) for share in (0, 10, 50, 90, 100)}
    ends = {"first": values[0], "last": values[-1], "mean": np.mean(values), "sd": np.std(values)}
    return {f"{name}, {what}": float(value) for what, value in (quantiles | ends).items()}
