"""The database's tables as they were at some migration, whatever today's models look like."""

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from lookalike.operations.backup import BackupError

Migrations = list[tuple[str, str]]

# Not sessions or failed logins, which are of the moment.
APPS = ("auth", "contenttypes", "jobs", "replays", "studies")
# They are about one storage, and the restored site may have another.
LEFT_OUT = ("replays_loosefile", "replays_filehold", "replays_lostfile")
# Beginnings of the names of tables that have rows before anyone has stored anything.
BOOKKEEPING = ("django_", "auth_permission", "axes_")
HISTORY = "django_migrations"


def applied() -> Migrations:
    loader = MigrationLoader(connection)
    done = {key for key in loader.applied_migrations if key[0] in APPS}
    if not any(app == "studies" for app, _ in done):
        raise BackupError("There is no site in this database. Are the settings the site's own?")
    if done - loader.graph.nodes.keys():
        raise BackupError("The database is of a newer Lookalike. Back it up with that one.")
    children = {key: loader.graph.node_map[key].children for key in done}
    return sorted(
        key for key in done if not any(c.key in done and c.key[0] == key[0] for c in children[key])
    )


def tables_at(migrations: Migrations) -> dict[str, type[Model]]:
    loader = MigrationLoader(None)
    for app, name in migrations:
        if (app, name) not in loader.graph.nodes:
            raise BackupError(
                f"The backup was made by a newer Lookalike, with the migration {app}.{name}. "
                "Upgrade, then restore."
            )
    models = loader.project_state(migrations).apps.get_models(include_auto_created=True)
    return {
        model._meta.db_table: model
        for model in models
        if model._meta.app_label in APPS and model._meta.db_table not in LEFT_OUT
    }


def check_empty() -> None:
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    for table in connection.introspection.table_names():
        if not table.startswith(ours) or (not table.startswith(BOOKKEEPING) and _has_rows(table)):
            raise BackupError(
                f"This database is not empty (see its table {table}). Restore into a new one, "
                "by setting LOOKALIKE_HOME or DATABASE_URL."
            )


def rebuild_at(migrations: Migrations) -> None:
    """The empty tables of today's release may be there, since most commands migrate."""
    check_empty()
    loader = MigrationLoader(connection)
    steps = dict.fromkeys(step for last in migrations for step in loader.graph.forwards_plan(last))
    if steps.keys() == {key for key in loader.applied_migrations if key[0] in APPS}:
        _empty_the_tables()
    else:
        _drop_the_tables()
        # As a plan, or a target that an earlier one has brought along would be migrated back to.
        plan = [(loader.graph.nodes[step], False) for step in steps]
        MigrationExecutor(connection).migrate(migrations, plan)
    _defer_constraints()


def migrate_forward() -> None:
    def as_at_a_commit(event: str, *_: object) -> None:
        """PostgreSQL cannot alter a table while checks of rows that were changed are pending."""
        if event == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, as_at_a_commit)
    executor.migrate(executor.loader.graph.leaf_nodes())
    # For what follows the migrations, such as new permissions.
    call_command("migrate", verbosity=0, interactive=False)
    _defer_constraints()


def _empty_the_tables() -> None:
    tables = [name for name in connection.introspection.table_names() if name != HISTORY]
    connection.ops.execute_sql_flush(
        connection.ops.sql_flush(no_style(), tables, reset_sequences=True)
    )


def _drop_the_tables() -> None:
    with connection.schema_editor() as editor:
        for table in connection.introspection.table_names():
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _defer_constraints() -> None:
    """A migration makes PostgreSQL check some at once, for the rest of the transaction."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")


def _has_rows(table: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
        return cursor.fetchone() is not None
