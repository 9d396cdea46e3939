from pathlib import Path
from typing import IO, Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.urls import reverse

from studies.design.parsing import StudyError, parse_design
from studies.languages.gaps import lost_translations
from studies.management.base import migrate
from studies.media.bundles import bring_along, bundle_in
from studies.media.checks import problems_of
from studies.media.incoming import Incoming
from studies.models import Study
from studies.pool.reuse.describing import accounts
from studies.versions import store_design


class Command(BaseCommand):
    help = "Validates a YAML study and stores it as a draft, with the pictures and videos it names."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="YAML, or a ZIP that holds it and its files")

    def handle(self, *args: Any, **options: Any) -> None:
        path: Path = options["file"]
        try:
            with _opened(path) as file:
                bundle = bundle_in(file, path.parent)
                design = parse_design(bundle.study_file, path.parent)
                migrate()
                with Incoming(Study.objects.filter(slug=design.slug).first()) as incoming:
                    design, refusals = bring_along(design, bundle, incoming, wait=True)
                    study = store_design(design, media=incoming.files)
        except StudyError as error:
            raise CommandError(f"{path} was not stored.\n{error}") from None
        console = reverse("console:study", args=[study.slug])
        what = "an amendment" if study.opened_phases else "a draft"
        self.stdout.write(f"Stored {study.version} of '{study.slug}' as {what}. See {console}")
        for reuse, left_out in accounts(study):
            reasons = "; ".join(f"{number} {why}" for number, why in left_out) or "none"
            self.stdout.write(f"Runs taken from '{reuse}': {reuse.taken}. Left out: {reasons}.")
        for warning in lost_translations(study):
            self.stderr.write(f"{warning} Add what is missing to `translations`.")
        for warning in [*refusals, *(each.text for each in problems_of(study))]:
            self.stderr.write(warning)


def _opened(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
