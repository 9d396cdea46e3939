import gc
import os
import shutil
import signal
from importlib.util import find_spec

import pytest
from django.db import connection

from jobs import runner
from tests.support.migrated import migrated_database
from tests.support.prolific.connecting import install
from tests.support.site import Site

FOLDERS_WITH_LONG_FILES = "backup", "browser", "releases", "scavenge", "site"


def pytest_configure():
    """A shell's background job ignores Ctrl-C, and so would every site that a test starts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_itemcollected(item):
    """A test that really commits is about locks, sockets or jobs, in which the servers differ."""
    database = item.get_closest_marker("django_db")
    commits = "transactional_db" in item.fixturenames or (
        database and database.kwargs.get("transaction")
    )
    if commits and "browser" not in item.fixturenames:
        item.add_marker("on_servers")


def pytest_collection_modifyitems(items):
    """The long ones first, so that no core is left idle at the end."""
    items.sort(key=lambda item: item.path.parent.name not in FOLDERS_WITH_LONG_FILES)


def pytest_collection_finish():
    """The modules and tests stay to the end, so the garbage collector need not walk them."""
    gc.freeze()


def pytest_runtest_setup(item):
    """Without its library, a test of an extra skips. If `-m extra` asked for it, it fails."""
    for mark in item.iter_markers("extra"):
        if not (find_spec(*mark.args) or item.config.option.markexpr == "extra"):
            pytest.skip(f"needs {mark.args[0]}: see `make test-extras`")


def program(what, *names, path=None):
    for name in filter(None, names):
        if found := shutil.which(name, path=path):
            return found
    return missing(what)


def missing(what):
    """Skips the test, or fails it in CI, where nothing may be left out."""
    message = f"{what} to run this test"
    if os.environ.get("CI") == "true":
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    """Puts a migrated database where Django would make one, if that is SQLite."""
    if connection.vendor == "sqlite":
        shutil.copy(migrated_database(), connection.settings_dict["TEST"]["NAME"])
    return connection.vendor == "sqlite"


@pytest.fixture(scope="session")
def node():
    return program("install Node.js 20 or later (Debian: apt install nodejs)", "node")


@pytest.fixture(scope="session")
def chromium():
    return program(
        "install Chromium (Debian: apt install chromium), or set CHROMIUM to its path,",
        os.environ.get("CHROMIUM"),
        "chromium",
        "chromium-browser",
        "google-chrome",
    )


@pytest.fixture(autouse=True)
def no_heartbeat(monkeypatch):
    """Its thread would wait for the lock that a test's own transaction holds."""
    monkeypatch.setattr(runner, "HEARTBEAT_SECONDS", 600)


@pytest.fixture
def site(tmp_path):
    """The real `serve`, with its workers, in a home of its own."""
    with Site(tmp_path / "home").running("serve") as running:
        yield running


@pytest.fixture
def own_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def prolific(monkeypatch):
    """A stand-in, which answers this process's calls to Prolific."""
    return install(monkeypatch)
