from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from lookalike.operations.backup import explaining_outages
from lookalike.operations.backup.ledger_copy import read_copy
from lookalike.operations.backup.restoring import restore
from studies.recruiting.forgetting import restore_warning


class Command(BaseCommand):
    help = "Restores a backup into an empty database, without anyone who has withdrawn since."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        ledger = parser.add_mutually_exclusive_group()
        ledger.add_argument(
            "--ledger", type=Path, metavar="PATH", help="the old site's ledger of erasures"
        )
        ledger.add_argument(
            "--without-ledger", action="store_true", help="although people who withdrew may return"
        )
        parser.add_argument(
            "--other-files",
            choices=["keep", "delete"],
            help="what to do with stored files that are not in the backup",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with explaining_outages("The restore failed"):
            given = read_copy(options["ledger"]) if options["ledger"] else set()
            manifest, erased = restore(
                options["file"], given, options["without_ledger"], options["other_files"]
            )
        self.stdout.write(f"Restored the site as it was at {manifest.made_at:%F %T} UTC.")
        self.stdout.write(f"Participants erased again: {erased.participants}.")
        for entry in erased.studies:
            self.stdout.write(f"Deleted again: {entry}")
        self.stderr.write(restore_warning(manifest.made_at))
        if (tokens := manifest.tables.get("studies_token")) and tokens.rows:
            self.stderr.write(f"API tokens revoked, as a restore keeps none: {tokens.rows}.")
        if manifest.missing:
            self.stderr.write(f"Files that were lost before the backup: {len(manifest.missing)}.")
        if options["without_ledger"]:
            self.stderr.write("Without the ledger, anyone who withdrew after that may be back.")
