from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from replays.builds import BuildError
from replays.builds.packing import packed
from studies.builds import add_build, names_of
from studies.management.base import find_study


class Command(BaseCommand):
    help = "Gives a study the web build that its play steps name."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("build", type=Path, help="a ZIP or a folder, with an index.html")
        parser.add_argument("--name", help="the play step's `build`, if the study has several")

    def handle(self, *args: Any, **options: Any) -> None:
        study, path = find_study(options["slug"]), options["build"]
        names = names_of(study)
        name = (options["name"] or (names[0] if len(names) == 1 else path.stem)).lower()
        try:
            with packed(path, str(path)) as build:
                is_new = add_build(study, name, build)
        except BuildError as error:
            raise CommandError(f"Nothing was added. {error}") from None
        done = "Stored" if is_new else "The study already had"
        self.stdout.write(
            f"{done} '{name}': {len(build.entries)} files, fingerprint {build.fingerprint[:12]}."
        )
