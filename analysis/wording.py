"""Verdicts and contrasts as plain sentences."""

from collections.abc import Iterable, Mapping
from itertools import count

from analysis.summary import Summary

_CLAIMS = {
    "equivalent": "{agent} passes: it is rated as human-like as {baseline}, within ±{margin:g}.",
    "less-human": "{agent} does not pass: it is rated less human-like than {baseline}.",
    "more-human": "{agent} is rated more human-like than {baseline}.",
    "inconclusive": "It is not yet known whether {agent} passes.",
    "withheld": "{agent} gets no pass: in some of its clips it is plainly a machine.",
}
_PAIR_CLAIMS = _CLAIMS | {
    "equivalent": "{agent} passes: judges tell it from {baseline} no better than chance, "
    "within ±{margin:.0%}.",
    "less-human": "{agent} does not pass: judges tell it from {baseline}.",
    "more-human": "{agent} is taken for the human more often than {baseline}.",
}


# With fewer, the spread within a clip is mostly that of other clips.
FEW_PAIRS_A_CLIP = 3


def decimals_for(end: float, least: int = 2, lines: Iterable[float] = (0,)) -> int:
    """Enough that an interval's end is not rounded onto one of the `lines` of a verdict."""
    off = [line for line in lines if abs(end - line) > 1e-9]
    return next(n for n in count(least) if n > 8 or round(end, n) not in off)


def _ends(low: float, high: float, lines: Iterable[float] = (0,)) -> str:
    return " to ".join(f"{end:+z.{decimals_for(end, 2, lines)}f}" for end in (low, high))


def rating_sentences(agent: str, row: Summary, margin: float, baseline: str) -> tuple[str, str]:
    """The claim, and the evidence for it."""
    evidence = ""
    if (difference := row["difference"]) is not None:
        evidence = f"Its mean rating differs from that of {baseline} by {difference:+z.2f}"
        low, high = row["difference_low"], row["difference_high"]
        if low is not None:
            evidence += f" (95% interval {_ends(low, high)}"
            if row["verdict"] == "equivalent":
                low, high = row["difference_low_90"], row["difference_high_90"]
                evidence += f"; 90%, {_ends(low, high, (-margin, margin))}"
            evidence += ")"
        evidence += ". " if row["reason"] else "."
    claim = _CLAIMS[_kind(row)].format(agent=agent, baseline=baseline, margin=margin)
    return claim, (evidence + row["reason"] + _caught(row, baseline)).strip()


def pair_sentences(agent: str, row: Summary, margin: float, baseline: str) -> tuple[str, str]:
    evidence = "Judges chose correctly in {correct:.0%} of {n} pair".format(**row)
    evidence += "s" * (row["n"] != 1)
    if row["low"] is not None:
        ends = (f"{end:.{decimals_for(end, 2, [0.5]) - 2}%}" for end in (row["low"], row["high"]))
        evidence += f" (95% interval {' to '.join(ends)})"
    claim = _PAIR_CLAIMS[_kind(row)].format(agent=agent, baseline=baseline, margin=margin)
    caught = _caught(row, baseline)
    if caught and (each := row["n"] / row["lapses"]["clips"]) < FEW_PAIRS_A_CLIP:
        caught += f" With {each:.1f} pairs a clip, that count is rough, and singles out no clip."
    return claim, f"{evidence}. {row['reason']}".strip() + caught


def contrast_sentences(row: Summary, measure: str, names: Mapping[str, str]) -> tuple[str, str]:
    """Of the primary one of `contrast_rows`. The `measure` is such as "mean rating"."""
    a, b, higher = (names.get(row[key], row[key]) for key in ("a", "b", "higher"))
    claim = f"It is not known whether judges find {a} or {b} more human-like."
    if higher:
        claim = f"Judges find {higher} more human-like than {b if higher == a else a}."
    if row["difference"] is None:
        return claim, row["reason"]
    evidence = f"The difference in {measure}, {a} less {b}, is {row['difference']:+z.2f}"
    if (p := row["p"]) is not None:
        evidence += f" (95% interval {_ends(row['low'], row['high'])}; "
        if row.get("df"):
            evidence += f"t({row['df']:.1f}) = {row['t']:z.2f}, "
        evidence += "p < 0.001)" if p < 0.001 else f"p = {p:.3f})"
    return claim, f"{evidence}. {row['reason']}".strip()


def head_to_head(row: Summary, wins: Summary, names: Mapping[str, str]) -> str:
    """What follows a contrast of strengths: the record of the pairs in which its two met."""
    a, b = (names.get(row[end], row[end]) for end in "ab")
    if not (met := wins.get(row["a"], {}).get(row["b"])):
        return " The two never met, so this rests on their pairs with other sources."
    told = (
        f" Head to head, {a} won {met['wins']} and {b} won {met['losses']} of their {met['n']} "
        f"pair{'s' * (met['n'] != 1)}"
    )
    told += f", with {met['ties']} tied" * bool(met["ties"])
    told += f" ({met['win_rate']:.0%} against {1 - met['win_rate']:.0%})."
    if len(wins) > 2:
        is_opposed = (row["difference"] or 0) * (met["wins"] - met["losses"]) < 0
        told += " Strengths rest on the pairs with all opponents"
        told += (
            ", and here point the other way from that count."
            if is_opposed
            else ", and not only on these."
        )
    return told


def is_withheld(row: Summary) -> bool:
    return bool(row["lapses"] and row["lapses"]["pass_withheld"])


def _kind(row: Summary) -> str:
    return "withheld" if is_withheld(row) else str(row["verdict"])


def _caught(row: Summary, baseline: str) -> str:
    if not (row["lapses"] and row["lapses"]["caught"]):
        return ""
    return (
        " Judges clearly caught {caught} of its {clips} clips, against {human_caught} of the "
        "{human_clips} by {baseline}."
    ).format(baseline=baseline, **row["lapses"])
