"""Restoring a backup: all of it in one transaction, less what has been erased since."""

import zipfile
from contextlib import ExitStack
from pathlib import Path

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, ProgrammingError, connection, transaction
from django.db.models import Model
from django.utils import timezone
from tqdm import tqdm

from jobs.models import Job
from lookalike.operations.backup import BackupError, rows, schema, stored_files
from lookalike.operations.backup.archive import Manifest, rows_path, verified
from replays.files import release
from studies.ethics import ledger
from studies.ethics.enforcing import Erased, enforce, finish_erasures
from studies.ethics.erasure import empty_the_log
from studies.ethics.retention import apply_retention
from studies.models import Token
from studies.recruiting.forgetting import log_restore
from studies.recruiting.prolific.paying.decisions import doubt_after_restore

NO_LEDGER = (
    "This backup's ledger of erasures is not here, or is older than the backup, so people who "
    "have withdrawn could come back.\n"
    "Give --ledger with a copy from `lookalike backup --only-ledger`, or with the folder "
    f"{ledger.FOLDER} of the old storage. If it is lost for good, give --without-ledger."
)
OTHER_FILES = (
    "The storage holds files that are not in this backup ({count}, such as {example}).\n"
    "If another site uses it, choose another storage. If they are left from a site that is gone, "
    "give --other-files delete, or --other-files keep."
)

REFUSED_ROW = (DataError, IntegrityError, ProgrammingError, ValidationError)
UNREADABLE_ROW = (ValueError, TypeError, OverflowError, RecursionError)


def restore(
    path: Path, given: set[str], without_ledger: bool, other_files: str | None
) -> tuple[Manifest, Erased]:
    """`given` are ledger entries from elsewhere, which the storage's own ledger gains."""
    schema.check_empty()
    with verified(path) as (archive, manifest):
        tables = _tables_of(manifest)
        own = ledger.read()
        if not (without_ledger or ledger.of_backup(manifest.id) in own | given):
            raise BackupError(NO_LEDGER)
        others = list(stored_files.beyond(manifest))
        if others and not other_files:
            raise BackupError(OTHER_FILES.format(count=len(others), example=others[0]))

        # SQLite changes tables inside a transaction only if its checks were put off before it.
        with connection.constraint_checks_disabled(), transaction.atomic(), ExitStack() as undo:
            schema.rebuild_at(manifest.migrations)
            _load(archive, manifest, tables)
            schema.migrate_forward()
            _requeue_running_jobs()
            # Any of them may have been revoked since, or its owner taken off a team.
            Token.objects.all().delete()
            erased = enforce(own | given)
            finish_erasures()
            apply_retention(timezone.now())
            log_restore(manifest.made_at)
            doubt_after_restore()
            # Only now, so that the files of those who withdrew never reach the storage.
            named = rows.files_named_by(apps.get_models())
            wanted = {name: sha256 for name, sha256 in manifest.files.items() if name in named}
            stored_files.put_back(archive, wanted, undo)
            for name in set(others) - named if other_files == "delete" else ():
                release(name)
            for entry in given - own:
                ledger.write(entry)
            undo.pop_all()
    empty_the_log()
    return manifest, erased


def _tables_of(manifest: Manifest) -> dict[str, type[Model]]:
    tables = schema.tables_at(manifest.migrations)
    expected = {name: sorted(rows.fields_of(model)) for name, model in tables.items()}
    found = {name: sorted(table.columns) for name, table in manifest.tables.items()}
    if found != expected or "studies_study" not in tables:
        raise BackupError("The backup's tables are not those of any release of Lookalike.")
    return tables


def _load(archive: zipfile.ZipFile, manifest: Manifest, tables: dict[str, type[Model]]) -> None:
    for name, table in tqdm(manifest.tables.items(), "Tables", leave=False, disable=None):
        try:
            with archive.open(rows_path(name)) as lines:
                rows.load(tables[name], table.columns, lines)
        except (*REFUSED_ROW, *UNREADABLE_ROW) as error:
            raise BackupError(f"This database cannot take a row of {name}: {error}") from None
        if table.last_id:
            rows.count_on_from(tables[name], table.last_id)
    try:
        connection.check_constraints()
    except IntegrityError as error:
        raise BackupError(f"The backup's rows do not fit together: {error}") from None
    if unknown := rows.files_named_by(tables.values()) - {*manifest.files, *manifest.missing}:
        raise BackupError(f"The backup is damaged: it lacks the file {min(unknown)!r}.")


def _requeue_running_jobs() -> None:
    Job.objects.filter(state=Job.State.RUNNING).update(
        state=Job.State.WAITING, attempts=0, lease=None, lease_ends_at=None, send_at=timezone.now()
    )
