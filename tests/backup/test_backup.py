import hashlib
import io
import json
import os
import secrets
import shutil
import threading
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from jobs import migrations
from jobs.models import Job
from lookalike.operations.backup import rows
from lookalike.operations.backup.archive import MANIFEST
from replays.models import Clip, Run
from studies.ethics import ledger
from studies.ethics.deletion import delete_study
from studies.ethics.erasure import erase
from studies.models import LogEntry, Participant, Study, Take
from studies.teams.tokens import make_token, use_token
from tests.backup.make_sample import SAMPLE
from tests.support.crowds import crowded_study, enrol, fill_the_rest
from tests.support.recruiting import (
    PAGE,
    PROLIFIC,
    differences,
    finished,
    mark_as_paid,
    page_of,
    recruited_by,
    words,
)
from tests.support.site import Site
from tests.support.storage import away, stored
from tests.support.studies import exported, make_study

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("own_storage")]

AWKWARD = 'Zoë 走 🙂 "\\\t\r\n\u2028%s'


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def study():
    fill_the_rest(study := crowded_study(players=2, judges=2), AWKWARD)
    Run.objects.update(path=bytes(range(252)), fps=0.1 + 0.2)
    Clip.objects.update(overlays={"z": "\0", "a": 1e-320})
    return study


def run(*arguments):
    call_command(*arguments, stdout=(out := io.StringIO()), stderr=out)
    return out.getvalue()


def lose_the_database():
    call_command("flush", interactive=False, verbosity=0)


def lose_everything():
    lose_the_database()
    shutil.rmtree(settings.MEDIA_ROOT)


def everything():
    def plain(row):
        return [bytes(each) if isinstance(each, memoryview) else each for each in row]

    def rows_of(model):
        but_for_restores = {"action": "from-backup"} if model is LogEntry else {}
        return model.objects.exclude(**but_for_restores).order_by("pk").values_list()

    return stored(), {
        model._meta.label: repr([plain(row) for row in rows_of(model)])
        for model in apps.get_models(include_auto_created=True)
    }


def test_a_new_machine_gets_every_value_back_and_goes_on_from_there(study):
    Job.objects.create(kind="render-clip", key="under way", state="running", attempts=1)
    last_id = Job.objects.create(kind="render-clip", key="deleted").pk
    Job.objects.filter(pk=last_id).delete()
    run("backup", "site.zip")
    run("backup", "--only-ledger", "ledger.json")
    with pytest.raises(CommandError, match="not empty"):
        run("restore", "site.zip")
    with pytest.raises(CommandError, match="never replaces"):
        run("backup", "site.zip")
    with pytest.raises(CommandError, match="not a whole copy"):
        run("backup", "--only-ledger", "site.zip")
    files, tables = everything()
    lose_everything()
    run("backup", "--only-ledger", "ledger.json")

    run("restore", "site.zip", "--ledger", "ledger.json")
    files_now, tables_now = everything()
    assert files_now == files
    assert [name for name in tables if tables[name] != tables_now[name]] == ["jobs.Job"]
    assert list(Job.objects.values_list("state", "attempts")) == [("waiting", 0)]
    assert Job.objects.create(kind="render-clip", key="new").pk == last_id + 1
    assert Path("site.zip").stat().st_mode & 0o077 == 0


@pytest.mark.skipif("TEST_DATABASE_URL" not in os.environ, reason="see tests.on_servers")
def test_from_postgresql_to_sqlite_and_back_the_export_is_the_same(study, tmp_path):
    embedded = Site(tmp_path / "embedded")
    del embedded.env["DATABASE_URL"], embedded.env["REDIS_URL"]
    run("backup", "site.zip")
    tables, package = everything()[1], exported(study)
    embedded.manage("restore", "../site.zip", "--ledger", settings.MEDIA_ROOT / ledger.FOLDER)
    embedded.manage("backup", "../back.zip")
    assert embedded.export("small") == package
    lose_everything()
    run("restore", "back.zip", "--ledger", embedded.home / "files" / ledger.FOLDER)
    assert everything()[1] == tables
    assert exported(Study.objects.get()) == package


def test_nothing_that_was_erased_since_comes_back(study):
    leaver, other = Participant.objects.filter(phase__kind="play")
    deleted = make_study(("slug: small", "slug: deleted"))
    brief = make_study(
        ("slug: small", "slug: brief"), ("consent:", "consent:\n  retention_days: 1")
    )
    (early,) = enrol(brief, "play", 1, consented_at=timezone.now() - timedelta(days=2))
    take = other.takes.first()
    Take.objects.filter(pk=take.pk).update(speaker=early)
    theirs = {take.file.name, *leaver.takes.values_list("file", flat=True)}
    run("backup", "--only-ledger", "stale.json")
    run("backup", "site.zip")
    erase(leaver)
    delete_study(deleted)
    left = set(Participant.objects.all())
    run("backup", "--only-ledger", "ledger.json")
    lose_everything()

    for given in [], ["--ledger", "stale.json"]:
        with pytest.raises(CommandError, match="could come back"):
            run("restore", "site.zip", *given)
    said = run("restore", "site.zip", "--ledger", "ledger.json")
    assert "erased again: 1" in said and "study-deleted-" in said
    assert set(Participant.objects.all()) == left
    assert {each.slug for each in Study.objects.all()} == {"small", "brief"}
    assert not theirs & stored().keys()
    assert ledger.read() == set(json.loads(Path("ledger.json").read_text())["entries"])


def test_a_restore_warns_of_payments_and_links_that_it_has_forgotten(admin_client, admin_user):
    finished(study := recruited_by(PROLIFIC), "before")
    run("backup", "site.zip")
    with zipfile.ZipFile("site.zip") as archive:
        made_at = json.loads(archive.read(MANIFEST))["made_at"]
    warning = f"backup of {made_at[:10]} {made_at[11:16]} UTC. Anyone who was paid"
    lose_the_database()
    assert warning in run("restore", "site.zip")

    admin_client.force_login(admin_user)
    assert warning in words(page_of(admin_client.get("/console/studies/small/log/")))
    assert "the restore" in differences(admin_client, "since,APPROVED,,")["since"]
    page = page_of(admin_client.get(PAGE))
    assert warning in words(page.select_one("#payments"))
    finished(study, "after")
    assert warning not in words(mark_as_paid(admin_client, page))
    recruited_by("{type: one-use}", ("slug: small", "slug: links"))
    study.log.filter(action="from-backup").update(study=Study.objects.get(slug="links"))
    links = PAGE.replace("small", "links")
    assert warning in admin_client.post(links + "change/", {"tickets": 1}, follow=True).text


def test_a_token_that_was_revoked_after_the_backup_does_not_come_back(admin_user):
    secret = make_token(admin_user, "laptop")
    run("backup", "site.zip")
    with zipfile.ZipFile("site.zip") as archive:
        assert not any(secret[-40:].encode() in archive.read(each) for each in archive.namelist())
    lose_the_database()
    assert "API tokens revoked, as a restore keeps none: 1." in run("restore", "site.zip")
    assert use_token(secret, timezone.now()) is None


def test_a_storage_that_outlived_its_database_is_mended_and_cleared(study):
    run("backup", "site.zip")
    files = stored()
    (settings.MEDIA_ROOT / Take.objects.first().file.name).write_bytes(b"half")
    default_storage.save(f"speech/{secrets.token_hex(16)}.ogg", io.BytesIO(b"a later voice"))
    files[default_storage.save("notes/mine.txt", io.BytesIO(b"not ours"))] = b"not ours"
    lose_the_database()
    with pytest.raises(CommandError, match=r"not in this backup \(1, "):
        run("restore", "site.zip")
    run("restore", "site.zip", "--other-files", "delete")
    assert stored() == files


def test_a_backup_is_of_one_moment_while_someone_withdraws(study, monkeypatch):
    leaver, dump = Participant.objects.filter(phase__kind="play").first(), rows.dump
    voice, count = leaver.takes.first().file.name, Participant.objects.count()

    def withdraw():
        erase(leaver)
        connection.close()

    def dump_while_they_withdraw(model):
        if leaver.pk:
            (thread := threading.Thread(target=withdraw)).start()
            thread.join()
        return dump(model)

    monkeypatch.setattr(rows, "dump", dump_while_they_withdraw)
    run("backup", "site.zip")
    with zipfile.ZipFile("site.zip") as archive:
        assert len(archive.read("rows/studies_participant.jsonl").splitlines()) == count
        assert archive.read(f"files/{voice}") == b"a voice"
    assert (Participant.objects.count(), voice in stored()) == (count - 1, False)


def test_a_lost_file_is_reported_and_an_absent_storage_gives_no_backup(study):
    with away(), pytest.raises(CommandError, match="backup failed"):
        run("backup", "site.zip")
    assert not list(Path().glob("site.zip*"))
    default_storage.delete(name := Take.objects.first().file.name)
    with pytest.raises(CommandError, match=f"lacks files .*{name}"):
        run("backup", "site.zip")
    assert Path("site.zip").exists()


def test_the_first_format_is_migrated_forward(settings, tmp_path, monkeypatch):
    later = shutil.copytree(Path(migrations.__file__).parent, tmp_path / "later_migrations")
    (later / "9999_later.py").write_text(
        "from django.db import migrations\n"
        "class Migration(migrations.Migration):\n"
        f"    dependencies = [('jobs', {max(later.glob('0*.py')).stem!r})]\n"
        "    operations = [migrations.RunSQL(\"UPDATE studies_study SET title = 'Later'\")]\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    settings.MIGRATION_MODULES = {"jobs": later.name}
    try:
        assert "may be back" in run("restore", SAMPLE, "--without-ledger")
    finally:
        connection.cursor().execute("DELETE FROM django_migrations WHERE name = '9999_later'")
    study = Study.objects.get()
    assert study.title == "Later"
    assert {row["reason"] for row in exported(study)["ratings"]} == {"Zoë 走"}
    assert Take.objects.first().file.name in stored()


def altered(entries=None, vouched=False, source=SAMPLE, **changes):
    """The sample, with other entries or with changes to its manifest."""
    with zipfile.ZipFile(source) as sample, zipfile.ZipFile(out := io.BytesIO(), "w") as copy:
        content = {name: sample.read(name) for name in sample.namelist()}
        manifest = json.loads(content[MANIFEST]) | changes
        for name, data in entries.items() if vouched else ():
            manifest["tables"][Path(name).stem]["sha256"] = hashlib.sha256(data).hexdigest()
        for name, data in (content | {MANIFEST: json.dumps(manifest)} | (entries or {})).items():
            if data is not None:
                copy.writestr(name, data)
    return out.getvalue()


STUDIES = "rows/studies_study.jsonl"
BAD = {
    "empty": (lambda: b"", "not a backup"),
    "truncated": (lambda: SAMPLE.read_bytes()[:-500], "only a part"),
    "another ZIP": (lambda: altered({MANIFEST: None}), "not a backup"),
    "manifest of another shape": (lambda: altered({MANIFEST: "[]"}), "cannot be read"),
    "newer format": (lambda: altered(format=2), "newer Lookalike"),
    "newer tables": (lambda: altered(migrations=[["studies", "9999_x"]]), "newer Lookalike"),
    "other tables": (lambda: altered(tables={}), "not those of any release"),
    "changed": (lambda: altered({STUDIES: b""}), "not as it was written"),
    "incomplete": (lambda: altered({STUDIES: None}), "not as it was written"),
    "path upwards": (lambda: altered(files={"a/../../b": ""}), "manifest is wrong"),
    "absolute path": (lambda: altered(missing=["/b"]), "manifest is wrong"),
    "orphans": (lambda: altered({STUDIES: b""}, vouched=True), "do not fit together"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_file_is_refused_and_changes_nothing(fault):
    content, message = BAD[fault]
    Path("bad.zip").write_bytes(content())
    before = everything()
    with pytest.raises(CommandError, match=message):
        run("restore", "bad.zip", "--without-ledger")
    assert everything() == before


def test_a_short_row_changes_nothing_where_the_tables_need_no_rebuilding():
    run("backup", "site.zip")
    Path("bad.zip").write_bytes(altered({STUDIES: b"[1]\n"}, vouched=True, source="site.zip"))
    before = everything()
    with pytest.raises(CommandError, match="cannot take a row"):
        run("restore", "bad.zip", "--without-ledger")
    assert everything() == before


def test_a_storage_that_fails_half_way_undoes_the_restore(monkeypatch):
    before, save = everything(), default_storage.save

    def save_three(name, content):
        if len(stored()) == 3:
            raise OSError("No space left on device")
        return save(name, content)

    monkeypatch.setattr(default_storage, "save", save_three)
    with pytest.raises(CommandError, match="restore failed: No space"):
        run("restore", SAMPLE, "--without-ledger")
    assert everything() == before
