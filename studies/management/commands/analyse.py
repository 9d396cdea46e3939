import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from analysis.live.intervals import is_live
from analysis.live.presenting import present_partners
from analysis.presenting import Naming, present_ratings
from analysis.ratings.reading import Ratings
from analysis.ratings.rows import GROUP
from analysis.ratings.text import as_text
from analysis.splits import split_verdicts
from analysis.summary import Summary, summarise
from analysis.tables import TableError
from studies.findings.standalone import standalone
from studies.management.tables import (
    add_table_arguments,
    check_report_path,
    ratings_in,
    write_report,
)


class Command(BaseCommand):
    help = "Gives the verdict on any table of ratings (CSV or xlsx). It needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        add_table_arguments(parser)
        parser.add_argument("--control", metavar="NAME", help="a source that is plainly a machine")
        parser.add_argument(
            "--no-humans", action="store_true", help="every source is an agent: only compare them"
        )
        parser.add_argument("--by", metavar="COL", help="also split the verdict by this column")
        parser.add_argument("--json", action="store_true", help="one line of JSON for each file")
        parser.add_argument("--html", type=Path, metavar="OUT", help="also write a report")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["no_humans"] and options["human"] != "human":
            raise CommandError("Give either --human or --no-humans.")
        check_report_path(out := options["html"], [*options["files"], options["key"]])
        pages, problems = [], []
        for path in options["files"]:
            try:
                ratings = ratings_in(path, options)
            except TableError as error:
                problems.append(str(error))
                continue
            about: Summary = {
                "file": str(path),
                "empty_ratings": ratings.empty,
                "notes": ratings.notes,
            }
            if by := options["by"]:
                about["by"] = split_verdicts(ratings.table, GROUP, ratings.question, by)
            summary = about | summarise(ratings.table, ratings.question)
            self.stdout.write(
                json.dumps(summary, allow_nan=False) if options["json"] else as_text(summary)
            )
            if out:
                pages.append(about | _page(ratings))
        if pages:
            try:
                write_report(out, standalone("report/tables.html", "Ratings", files=pages))
                if not options["json"]:
                    self.stdout.write(f"\nThe report is in {out}.")
            except CommandError as error:
                problems.append(str(error))
        if problems:
            raise CommandError("\n".join(problems))


def _page(ratings: Ratings) -> Summary:
    present = present_partners if is_live(ratings.table) else present_ratings
    return present(ratings.table, ratings.question, Naming(ratings.question.human))
