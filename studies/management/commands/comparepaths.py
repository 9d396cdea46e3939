import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from analysis.paths.comparing import compare_paths
from analysis.paths.presenting import as_data, as_page, as_text
from analysis.tables import TableError
from replays.uploads import UploadError
from studies.findings.standalone import standalone
from studies.management.paths import add_path_arguments, layout_in, progress_bar, table_in
from studies.management.tables import check_report_path, write_report


class Command(BaseCommand):
    help = "Gives heatmaps and the automatic judge from a table of paths. It needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        add_path_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print JSON in place of text")
        parser.add_argument("--html", type=Path, metavar="OUT", help="also write a report")

    def handle(self, *args: Any, **options: Any) -> None:
        check_report_path(out := options["html"], [options["file"], *(options["map"] or [])])
        try:
            layout = layout_in(options)
            with progress_bar() as progress:
                found = compare_paths(
                    table_in(options, progress),
                    options["human"],
                    layout=layout,
                    time_unit=options["time_unit"],
                    steps_per_second=options["steps_per_second"],
                    seed=options["seed"],
                    progress=progress,
                )
        except (TableError, UploadError) as error:
            raise CommandError(str(error)) from None
        as_json = options["json"]
        self.stdout.write(
            json.dumps(as_data(found), allow_nan=False) if as_json else as_text(found)
        )
        if out:
            title = f"Paths in {options['file'].name}"
            write_report(out, standalone("report/paths.html", title, **as_page(found)))
            if not as_json:
                self.stdout.write(f"The report, with the maps, is in {out}.")
