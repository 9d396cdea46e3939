"""Verdicts and contrasts as plain sentences."""

from collections.abc import Mapping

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


def rating_sentences(agent: str, row: Summary, margin: float, baseline: str) -> tuple[str, str]:
    """The claim, and the evidence for it."""
    evidence = ""
    if (difference := row["difference"]) is not None:
        evidence = f"Its mean rating differs from that of {baseline} by {difference:+z.2f}"
        low, high = row["difference_low"], row["difference_high"]
        if low is not None:
            evidence += f" (95% interval {low:+z.2f} to {high:+z.2f}"
            if row["verdict"] == "equivalent":
                low, high = row["difference_low_90"], row["difference_high_90"]
                evidence += f"; 90%, {low:+z.2f} to {high:+z.2f}"
            evidence += ")"
        evidence += ". " if row["reason"] else "."
    claim = _CLAIMS[_kind(row)].format(agent=agent, baseline=baseline, margin=margin)
    return claim, (evidence + row["reason"] + _caught(row, baseline)).strip()


def pair_sentences(agent: str, row: Summary, margin: float, baseline: str) -> tuple[str, str]:
    evidence = "Judges chose correctly in {correct:.0%} of {n} pair".format(**row)
    evidence += "s" * (row["n"] != 1)
    if row["low"] is not None:
        evidence += " (95% interval {low:.0%} to {high:.0%})".format(**row)
    claim = _PAIR_CLAIMS[_kind(row)].format(agent=agent, baseline=baseline, margin=margin)
    return claim, f"{evidence}. {row['reason']}".strip() + _caught(row, baseline)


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
        evidence += " (95% interval {low:+z.2f} to {high:+z.2f}; ".format_map(row)
        evidence += "p < 0.001)" if p < 0.001 else f"p = {p:.3f})"
    return claim, f"{evidence}. {row['reason']}".strip()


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
