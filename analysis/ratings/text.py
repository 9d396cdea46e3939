"""A summary of ratings as text for a terminal."""

from collections.abc import Iterator

from analysis.summary import Summary
from analysis.wording import is_withheld, rating_sentences

UNCHECKED = "Unchecked: no --control is named, and careless judges make any agent look equivalent."


def as_text(summary: Summary) -> str:
    rated = "matches" if "draws" in summary else "clips"
    lines = ["{file}. Ratings: {ratings}, {}: {clips}, judges: {judges}.".format(rated, **summary)]
    lines += summary["notes"]
    if not summary["ratings"]:
        return "\n".join([*lines, "There is nothing to analyse."])
    lines.append("The scale is taken to run from {:g} to {:g}.".format(*summary["scale"]))
    parts = lines, _verdicts(summary), _contrasts(summary), _ranking(summary), _figures(summary)
    paragraphs = ("\n".join(each) for each in (*parts, _split(summary)))
    return "\n\n".join(filter(None, paragraphs))


def _verdicts(summary: Summary) -> Iterator[str]:
    for name, row in summary["sources"].items():
        if row["verdict"]:
            claim, evidence = rating_sentences(name, row, summary["margin"], "the humans")
            holm = f" Holm-adjusted p = {row['p_holm']:.3g}." if row["p_holm"] is not None else ""
            yield f"{claim} [{row['verdict']}]\n  {evidence}{holm}"
            if is_withheld(row):
                yield f"  The clips caught: {', '.join(row['lapses']['caught_clips'])}"
    if summary["human"] and not summary["control"]:
        yield UNCHECKED


def _contrasts(summary: Summary) -> Iterator[str]:
    if summary["contrasts"]:
        yield "Agents against each other, as differences in mean rating with 95% intervals:"
    yield from (f"  {_contrast(row)}" for row in summary["contrasts"])


def _contrast(row: Summary) -> str:
    text = "{a} less {b}: {difference:+z.2f}".format_map(row)
    if row["p"] is None:
        return f"{text}. {row['reason']}"
    text += " ({low:+z.2f} to {high:+z.2f}), Holm-adjusted p = {p_holm:.3g}".format_map(row)
    return f"{text} [{row['higher']} is higher]" if row["higher"] else f"{text} [not known]"


def _ranking(summary: Summary) -> Iterator[str]:
    if len(summary["sources"]) > 1:
        yield "Ranking, with 95% intervals that hold for all ranks at once:"
        for name, row in sorted(summary["sources"].items(), key=lambda item: item[1]["rank"]):
            yield "  {rank}. {} ({rank_low} to {rank_high})".format(name, **row)


def _figures(summary: Summary) -> Iterator[str]:
    for name, row in summary["sources"].items():
        interval = "" if row["low"] is None else " ({low:z.2f} to {high:z.2f})".format(**row)
        yield f"{name}: mean {row['mean']:z.2f}{interval}, from {row['n']} ratings"
    if summary["alpha_ordinal"] is not None:
        yield f"Krippendorff's alpha: {summary['alpha_ordinal']:z.3f}"
    for name, effect in (summary["ordinal_model"] or {}).get("effects", {}).items():
        yield "Ordinal model, {}: {estimate:+z.3f} (SE {se:z.3f})".format(name, **effect)
    yield from dict.fromkeys(summary["not_estimable"].values())


def _split(summary: Summary) -> Iterator[str]:
    if not (split := summary.get("by")):
        return
    yield f"By {split['column']}. {' '.join(split['notes'])}"
    for group in split["groups"]:
        yield "{value}. Judges: {judges}, ratings: {ratings}. {reason}".format_map(group).strip()
        for name, row in group["sources"].items():
            if row["verdict"]:
                evidence = rating_sentences(name, row, summary["margin"], "the humans")[1]
                yield f"  {name} [{row['verdict']}]: {evidence}"
        yield from (f"  {_contrast(row)}" for row in group["contrasts"])
