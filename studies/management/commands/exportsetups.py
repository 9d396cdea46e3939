from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from studies.management.base import find_recorded_source
from studies.pool.recorded import awaiting


class Command(BaseCommand):
    help = "Writes the level, rules and seed of each set that an agent elsewhere has yet to play."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("source", help="a name under pool.recorded")
        parser.add_argument("folder", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        study, source = find_recorded_source(options["slug"], options["source"])
        folder, sets = options["folder"], list(awaiting(study, source))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for clip_set in sets:
                setup = study.design.game.setup_file(clip_set.run_to_match)
                (folder / f"{clip_set}.json").write_text(setup)
        except OSError as error:
            raise CommandError(f"Cannot write to {folder}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {len(sets)} setups to {folder}")
