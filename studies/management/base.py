"""What the commands that use the database share."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from studies.models import Study


def migrate() -> None:
    """So that any command can be the first one run."""
    with _one_process_at_a_time():
        executor = MigrationExecutor(connection)
        # Even with nothing to apply, Django's command would build every model anew.
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)


@contextmanager
def _one_process_at_a_time() -> Iterator[None]:
    """Two that migrated together would both try to make the same tables."""
    if connection.vendor == "sqlite":
        with (settings.HOME / "migrating.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('migrating'))")
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(hashtext('migrating'))")


def find_study(slug: str) -> Study:
    migrate()
    if study := Study.objects.filter(slug=slug.lower()).first():
        return study
    known = ", ".join(Study.objects.values_list("slug", flat=True)) or "none yet"
    raise CommandError(f"There is no study '{slug}'. Studies: {known}.")


def find_recorded_source(slug: str, source: str) -> tuple[Study, str]:
    study = find_study(slug)
    recorded = study.design.pool.recorded if study.design.pool else []
    if source.lower() not in recorded:
        known = ", ".join(recorded) or "none"
        raise CommandError(f"'{source}' is not under pool.recorded in {slug}. It has: {known}.")
    return study, source.lower()


def read_file(path: Path, most_bytes: int) -> bytes:
    """With one byte more than may be there, so that a file which is too large can be refused."""
    try:
        with path.open("rb") as file:
            return file.read(most_bytes + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
