import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from analysis.presenting import Naming, present_ratings
from analysis.ratings import Ratings
from analysis.summary import Summary, summarise
from analysis.tables import TableError
from analysis.wording import is_withheld, rating_sentences
from studies.findings.standalone import standalone
from studies.management.tables import add_table_arguments, ratings_in

UNCHECKED = "Unchecked: no --control is named, and careless judges make any agent look equivalent."


class Command(BaseCommand):
    help = "Gives the verdict on any table of ratings (CSV or xlsx). It needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        add_table_arguments(parser)
        parser.add_argument("--control", metavar="NAME", help="a source that is plainly a machine")
        parser.add_argument("--json", action="store_true", help="one line of JSON for each file")
        parser.add_argument("--html", type=Path, metavar="OUT", help="also write a report")

    def handle(self, *args: Any, **options: Any) -> None:
        pages, problems = [], []
        for path in options["files"]:
            try:
                ratings = ratings_in(path, options)
            except TableError as error:
                problems.append(str(error))
                continue
            about = {"file": str(path), "empty_ratings": ratings.empty, "notes": ratings.notes}
            summary = about | summarise(ratings.table, ratings.question)
            self.stdout.write(
                json.dumps(summary, allow_nan=False) if options["json"] else _text(summary)
            )
            if options["html"]:
                pages.append(about | _page(ratings))
        if pages:
            try:
                report = standalone("report/tables.html", "Ratings", files=pages)
                options["html"].write_text(report, "utf-8")
                if not options["json"]:
                    self.stdout.write(f"\nThe report is in {options['html']}.")
            except OSError as error:
                problems.append(f"Cannot write {options['html']}: {error.strerror}.")
        if problems:
            raise CommandError("\n".join(problems))


def _page(ratings: Ratings) -> Summary:
    return present_ratings(ratings.table, ratings.question, Naming(ratings.question.human))


def _text(summary: Summary) -> str:
    lines = ["{file}. Ratings: {ratings}, clips: {clips}, judges: {judges}.".format(**summary)]
    lines += summary["notes"]
    if not summary["ratings"]:
        return "\n".join([*lines, "There is nothing to analyse."])
    lines += ["The scale is taken to run from {:g} to {:g}.".format(*summary["scale"]), ""]
    for name, row in summary["sources"].items():
        if row["verdict"]:
            claim, evidence = rating_sentences(name, row, summary["margin"], "the humans")
            holm = f" Holm-adjusted p = {row['p_holm']:.3g}." if row["p_holm"] is not None else ""
            lines += [f"{claim} [{row['verdict']}]", f"  {evidence}{holm}"]
            if is_withheld(row):
                lines.append(f"  The clips caught: {', '.join(row['lapses']['caught_clips'])}")
    lines += [""] if summary["control"] else [UNCHECKED, ""]
    for name, row in summary["sources"].items():
        interval = "" if row["low"] is None else " ({low:z.2f} to {high:z.2f})".format(**row)
        lines.append(f"{name}: mean {row['mean']:z.2f}{interval}, from {row['n']} ratings")
    if summary["alpha_ordinal"] is not None:
        lines.append(f"Krippendorff's alpha: {summary['alpha_ordinal']:z.3f}")
    for name, effect in (summary["ordinal_model"] or {}).get("effects", {}).items():
        lines.append("Ordinal model, {}: {estimate:+z.3f} (SE {se:z.3f})".format(name, **effect))
    return "\n".join([*lines, *dict.fromkeys(summary["not_estimable"].values())])
