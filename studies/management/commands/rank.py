import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from analysis.errors import NotEstimable
from analysis.pairs.presenting import as_page, as_text
from analysis.pairs.reading import read_pairs
from analysis.pairs.summary import summarise_pairs
from analysis.tables import TableError
from studies.findings.standalone import standalone
from studies.management.tables import check_report_path, file_at, write_report


class Command(BaseCommand):
    help = "Ranks the sources in any table of pairs (CSV or xlsx). It needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="with the columns judge, left, right and winner"
        )
        parser.add_argument("--json", action="store_true", help="print JSON in place of text")
        parser.add_argument("--html", type=Path, metavar="OUT", help="also write a report")

    def handle(self, *args: Any, **options: Any) -> None:
        path, out = options["file"], options["html"]
        check_report_path(out, [path])
        try:
            pairs = read_pairs(file_at(path))
            summary = summarise_pairs(pairs.table)
        except (TableError, NotEstimable) as error:
            raise CommandError(str(error)) from None
        summary["notes"] = pairs.notes + summary["notes"]
        as_json = options["json"]
        self.stdout.write(json.dumps(summary, allow_nan=False) if as_json else as_text(summary))
        if out:
            title = f"Pairs in {path.name}"
            write_report(out, standalone("report/pairs_file.html", title, found=as_page(summary)))
            if not as_json:
                self.stdout.write(f"\nThe report is in {out}.")
