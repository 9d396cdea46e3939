"""A real installation, run as a user would run it."""

import csv
import io
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import zipfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx

from tests.support.environment import without_a_site
from tests.support.launcher import Forked
from tests.support.migrated import DATABASE, migrated_database
from tests.support.servers import family_of, new_database
from tests.support.waiting import wait_for

ROOT = Path(__file__).parents[2]
MANAGE = sys.executable, ROOT / "manage.py"
USERNAME, PASSWORD = "researcher", "a-password-for-tests"

# Loading the certificates anew for each request costs more than the request.
_get = partial(httpx.get, timeout=60, verify=httpx.create_ssl_context())


def tables_in(package):
    with zipfile.ZipFile(package) as archive:
        return {
            match[1]: list(csv.DictReader(io.StringIO(archive.read(name).decode(), newline="")))
            for name in archive.namelist()
            if (match := re.fullmatch(r"data/table-(\w+)_data\.csv", name))
        }


def _end_of(process, seconds):
    try:
        return process.wait(seconds)
    finally:
        process.send_signal(signal.SIGKILL)


class Site:
    def __init__(self, home, program=None):
        """Without a `program`, such as `MANAGE`, its commands are forked to save time."""
        self.home, self.program = home, program
        home.mkdir(exist_ok=True)
        self.log = home / "output.log"
        inherited = {name: value for name, value in os.environ.items() if "DJANGO" not in name}
        self.env = without_a_site(inherited) | {
            "LOOKALIKE_HOME": str(home),
            "LOOKALIKE_SPEECH_MODEL": "",
            # Or they would starve beside the other tests.
            "LOOKALIKE_WORKER_NICENESS": "0",
            "DJANGO_SUPERUSER_PASSWORD": PASSWORD,
        }
        if "TEST_DATABASE_URL" in os.environ:
            self.use(os.environ["TEST_DATABASE_URL"], os.environ["REDIS_URL"])

    def use(self, postgres_url, redis_url):
        self.env |= {"DATABASE_URL": new_database(postgres_url), "REDIS_URL": redis_url}
        return self

    def with_tables(self):
        """Copies an empty SQLite database, as that is much quicker than migrating one."""
        if not (self.program or "DATABASE_URL" in self.env or (self.home / DATABASE).exists()):
            shutil.copy(migrated_database(), self.home / DATABASE)
        return self

    def processes(self):
        """The living ones, each with its name."""
        return family_of(self.process.pid)

    def launch(self, arguments, stdout, stderr):
        arguments = list(map(str, arguments))
        options = {"env": self.env, "cwd": self.home, "stdout": stdout, "stderr": stderr}
        if self.program:
            return subprocess.Popen([*self.program, *arguments], **options)
        return Forked(arguments, **options)

    def manage(self, *arguments, check=True):
        with tempfile.NamedTemporaryFile("r+") as out, tempfile.NamedTemporaryFile("r+") as errors:
            status = _end_of(self.launch(arguments, out, errors), seconds=300)
            out.seek(0)
            errors.seek(0)
            done = subprocess.CompletedProcess(arguments, status, out.read(), errors.read())
        assert not (check and done.returncode), done.stderr
        return done

    def python(self, code):
        """Runs code with the site's models imported, and gives what it printed."""
        return self.manage("shell", "--verbosity=0", "--command", code).stdout.strip()

    @contextmanager
    def running(self, *command, port=0):
        self.log.write_text("")
        self.with_tables()
        try:
            self.start(*command, port=port)
            yield self
        finally:
            self.stop()

    def start(self, *command, port=0):
        starts = self.output.count("Ctrl-C")
        with self.log.open("a") as log:
            self.process = self.launch([*command, "--port", port], log, log)
        wait_for(lambda: self.output.count("Ctrl-C") > starts or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        self.url = re.search(r"http://127\.0\.0\.1:\d+", self.output)[0]
        assert _get(f"{self.url}/healthz").status_code == 200

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        return _end_of(self.process, seconds=30)

    def status(self):
        return _get(f"{self.url}/statusz").json()

    def owes_nothing(self, *names):
        """On the queues named, or on any."""
        found = self.status()["queues"]
        queues = [each for name, each in found.items() if name in (names or found)]
        assert not any(queue["failed"] for queue in queues), self.output
        return queues and not any(queue["waiting"] + queue["running"] for queue in queues)

    @property
    def output(self):
        return self.log.read_text()

    def load(self, text, opened=()):
        """Stores a study, makes the researcher's login, and opens the phases named."""
        (self.home / "study.yaml").write_text(text)
        self.with_tables().python(
            "from django.core.management import call_command\n"
            "call_command('loadstudy', 'study.yaml')\n"
            "from studies.lifecycle import change_state\n"
            "if not User.objects.exists():\n"
            f"    User.objects.create_superuser({USERNAME!r}, password={PASSWORD!r})\n"
            f"for phase in Phase.objects.filter(kind__in={opened!r}, state='draft'):\n"
            "    change_state(phase, 'open')"
        )

    def export(self, slug):
        self.manage("exportstudy", slug, f"{slug}.zip")
        return tables_in(self.home / f"{slug}.zip")
