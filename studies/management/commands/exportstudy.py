from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from jobs.temp_folders import draft_of
from studies.export.building import OPTIONS, in_words
from studies.export.files import MISSING, missing
from studies.export.package import write_package
from studies.export.scope import Scope
from studies.findings.peeking import hidden_during, is_under_way, log_look
from studies.findings.report import report_html
from studies.management.base import find_study
from studies.models import LogEntry, Study


class Command(BaseCommand):
    help = "Writes a study's data package, its report, or both."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("out", type=Path, nargs="?", metavar="OUT.zip")
        parser.add_argument("--report", type=Path, metavar="OUT.html", help="write the report")
        for flag, name, text in (
            ("--clips", "with_clips", "add the videos"),
            ("--audio", "with_audio", "add the voices of those who allowed it"),
            ("--open-sharing", "for_sharing", "hold only those who agreed to open sharing"),
            ("--pilot", "pilot", "the pilot's data instead"),
        ):
            parser.add_argument(flag, dest=name, action="store_true", help=text)

    def handle(self, *args: Any, **options: Any) -> None:
        out, report = options["out"], options["report"]
        if not (out or report):
            raise CommandError("Name a file: OUT.zip for the data, or --report OUT.html.")
        if report and options["for_sharing"]:
            raise CommandError("The report covers everyone, so it cannot go with --open-sharing.")
        if out and report and out.resolve() == report.resolve():
            raise CommandError("The data and the report need a file each.")
        study = find_study(options["slug"])
        study = study.as_pilot() if options["pilot"] else study
        if out:
            scope = Scope(study, **{name: options[name] for name in OPTIONS})
            bar = tqdm(total=1, bar_format="Exporting {bar}", leave=False, disable=None)
            with self._exporting(study, out) as file, bar:
                left_out = write_package(scope, file, lambda share: _advance(bar, share))
            if left_out:
                self.stdout.write(f"Left out for want of consent: {in_words(left_out)}.")
            if lost := missing(scope):
                self.stdout.write(f"Files that the storage has lost: {len(lost)}. See {MISSING}.")
        if report:
            with self._exporting(study, report) as file:
                file.write(report_html(study).encode())
        if is_under_way(study):
            during = hidden_during(study.design).capitalize()
            self.stdout.write(f"{during} is under way, so the report will mention this early look.")

    @contextmanager
    def _exporting(self, study: Study, out: Path) -> Iterator[IO[bytes]]:
        """An earlier export under this name is replaced only by a whole one."""
        try:
            with draft_of(out) as draft, draft.open("wb") as file:
                log_look(study, None, "an export")
                yield file
        except OSError as error:
            raise CommandError(
                f"Cannot write {out}: {str(error.strerror or error).rstrip('.')}."
            ) from None
        study.log.create(action=LogEntry.Action.EXPORTED, detail=out.name)
        self.stdout.write(f"Wrote {out}")


def _advance(bar: "tqdm[Any]", share: float) -> None:
    bar.update(share - bar.n)
