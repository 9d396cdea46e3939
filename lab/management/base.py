"""What `autojudge`, `tune`, `compare` and `regress` share."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from tqdm import tqdm

from agents.episodes import Progress
from agents.game_files import read_level
from analysis.errors import NotEstimable
from jobs.temp_folders import draft_of
from lab.pages import Result
from replays.games.scavenge.management.commands._base import GameCommand
from scavenge.level import Level
from scavenge.level_file import LevelError
from studies.findings.standalone import standalone

INTERRUPTED = 130


class LabCommand(GameCommand):
    title: str
    template: str

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--level", type=Path, nargs="+", action="extend", metavar="FILE", help="your own")
        add("--json", action="store_true", help="print one JSON object")
        add("--html", type=Path, metavar="OUT", help="also write a report with figures")

    def execute(self, *args: Any, **options: Any) -> str | None:
        check_writable(options["html"])
        try:
            return super().execute(*args, **options)
        except NotEstimable as error:
            raise CommandError(error) from error
        except KeyboardInterrupt as stop:
            raise CommandError(str(stop) or "Stopped.", returncode=INTERRUPTED) from None

    def report(
        self, result: Result, lines: list[str], page: Callable[[Result], Result], options: Result
    ) -> None:
        text = json.dumps(result, allow_nan=False) if options["json"] else "\n".join(lines)
        self.stdout.write(text)
        if path := options["html"]:
            html = standalone("report/lab.html", self.title, part=self.template, **page(result))
            write_whole(path, html)


def own_levels(options: Result) -> list[Level]:
    levels = []
    for path in options["level"] or []:
        try:
            levels.append(read_level(path))
        except LevelError as error:
            raise CommandError(f"{path}: {error}") from None
    return levels


@contextmanager
def progress_bar() -> Iterator[Progress]:
    look = "{percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
    # A log gets a line now and then, not ten a second.
    pause = 0.2 if sys.stderr.isatty() else 15
    with tqdm(total=1, bar_format=look, leave=False, mininterval=pause, miniters=0) as bar:

        def progress(share: float) -> None:
            bar.update(min(share, 1) - bar.n)

        yield progress


def check_writable(path: Path | None) -> None:
    """Asked before the work, which may take all night."""
    if path and (path.is_dir() or not (path.parent.is_dir() and os.access(path.parent, os.W_OK))):
        raise CommandError(f"Cannot write {path}: expected a file in a folder that you may change.")


def write_whole(path: Path, text: str) -> None:
    """An interruption leaves the old file, never half of the new."""
    if path.exists() and not path.is_file():
        path.write_text(text, "utf-8")
        return
    with draft_of(path) as draft:
        draft.write_text(text, "utf-8")
