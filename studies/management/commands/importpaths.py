from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from analysis.paths.runs import paths_of
from analysis.tables import TableError
from replays.uploads import UploadError
from studies.ethics.imported_players import withdrawals_from
from studies.management.base import find_study
from studies.management.paths import add_path_arguments, layout_in, progress_bar, table_in
from studies.pool.paths.importing import import_paths
from studies.pool.uploads.stored import open_pool


class Command(BaseCommand):
    help = "Takes as many runs from a table of paths as a study needs, and draws them as its clips."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        add_path_arguments(parser)
        parser.add_argument("--replace", action="store_true", help="remove sets of earlier imports")

    def handle(self, *args: Any, **options: Any) -> None:
        study = find_study(options["slug"])
        try:
            # Before a long read.
            open_pool(study, "paths")
            layout, clock = layout_in(options), (options["time_unit"], options["steps_per_second"])
            with progress_bar() as progress:
                paths = paths_of(table_in(options, progress), *clock)
                progress("Storing", 0)
                chosen = {name: options[name] for name in ("human", "seed", "replace")}
                outcome = import_paths(study, paths, withdrawals_from, layout=layout, **chosen)
        except (TableError, UploadError) as error:
            raise CommandError(f"Nothing was changed.\n{error}") from None
        self.stdout.write("\n".join([str(outcome), *outcome.notes]))
        if outcome.added:
            self.stdout.write("Workers draw the clips while `lookalike serve` runs.")
