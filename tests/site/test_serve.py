import os
import re
import resource
import signal
import socket
import subprocess
import sys

import httpx
import pytest
from django.conf import settings

from lookalike.processes import web
from tests.support.servers import family_of, free_port
from tests.support.site import ROOT, Site, wait_for
from tests.support.studies import edited


def children_of(site):
    return site.processes().keys() - {site.process.pid}


def test_a_busy_port_gets_one_clear_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = Site(tmp_path).manage("demo", "--port", port, check=False)
    assert done.returncode == 1
    assert done.stderr == f"CommandError: Port {port} is in use: choose another with --port.\n"


def test_a_database_that_is_away_gets_a_message(tmp_path):
    site = Site(tmp_path)
    site.env["DATABASE_URL"] = f"postgres://someone:secret@127.0.0.1:{free_port()}/lookalike"
    done = site.manage("serve", "--port", 0, check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("The database cannot be used")
    assert "secret" not in done.stderr


def test_a_web_process_may_hold_more_sockets_than_a_shell_allows():
    _, hard = before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (512, hard))
    try:
        web._allow_a_crowd()
        assert resource.getrlimit(resource.RLIMIT_NOFILE)[0] > 512
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_is_left_behind(site, ending):
    workers = children_of(site)
    assert len(workers) == 5
    site.stop(ending)
    wait_for(lambda: not any(map(family_of, workers)), seconds=30)
    assert "Traceback" not in site.output


def test_a_rehearsal_goes_through_a_real_site_even_if_its_processes_are_killed(site):
    site.load(edited(("slug: small", "slug: small\ndemo: true"), ("trials: 1", "trials: 2")))
    for worker in children_of(site):
        os.kill(worker, signal.SIGKILL)
    site.manage("rehearse", "small", "--url", site.url, "--players", 2, "--judges", 3)
    tables = site.export("small")
    assert [len(tables[name]) for name in ("participants", "ratings", "notes")] == [5, 6, 6]
    del tables["levels"], tables["codes"]
    assert {row["simulated"] for table in tables.values() for row in table} == {"true"}


def test_a_rehearsal_is_refused_on_an_open_study(site):
    site.load(edited(), opened=["play"])
    done = site.manage("rehearse", "small", "--url", site.url, "--players", 1, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "Rehearsal refused" in done.stderr


def test_the_demo_runs_from_a_wheel(tmp_path):
    """The wheel is unpacked ahead of the checkout on the path; the libraries are this venv's."""
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "zipfile", "-e", wheel, tmp_path / "lib"], check=True)
    site = Site(tmp_path / "home", program=(sys.executable, "-m", "lookalike"))
    site.env["PYTHONPATH"] = str(tmp_path / "lib")

    with (
        site.running("demo", "--no-browser"),
        httpx.Client(follow_redirects=True, timeout=60) as client,
    ):
        play, judge, console, partner = re.findall(r"http://\S+", site.output)
        assert "Before you begin" in client.get(play).text
        assert "Before you begin" in client.get(judge).text
        assert "play with a partner" in client.get(partner).text
        for path in "css/base.css", "js/game/play.js", "plotly/plotly.min.js":
            assert client.get(f"{site.url}{settings.STATIC_URL}{path}").status_code == 200
        login = dict(re.findall(r"(username|password): (\S+)", site.output))
        token = {"csrfmiddlewaretoken": client.cookies["csrftoken"]}
        client.post(client.get(console).url, data=login | token)
        wait_for(lambda: "The verdict" in client.get(console).text)
        results = client.get(console).text
        assert "simulated stand-in" in results
        assert re.search(r"scripts gave (\d+) of the \1 answers", results)


OWN_AGENTS = """
import os
from agents import Agent
from scavenge.keys import LEFT

class Moody(Agent):
    name, version, goals = "moody", 1, ("scavenge",)

    def act(self, view):
        if view.tick == 0 and not os.path.exists("hung once"):
            open("hung once", "w").close()
            while True:
                pass
        return LEFT
"""


def test_a_hanging_agent_in_the_current_folder_loses_its_own_set_and_the_worker_goes_on(tmp_path):
    site = Site(tmp_path)
    (tmp_path / "mine.py").write_text(OWN_AGENTS)
    site.env["LOOKALIKE_AGENTS"] = "mine.Moody"
    with site.running("serve"):
        site.load(
            edited(("reference, greedy", "moody"), ("slug: small", "slug: small\ndemo: true"))
        )
        site.manage("rehearse", "small", "--url", site.url, "--players", 2, "--judges", 1)
        tables = site.export("small")
    kept, lost = sorted(row["dropped_because"] for row in tables["sets"])
    assert (kept, len(tables["ratings"])) == ("", 1)
    assert "moody-v1" in lost
    assert "mine.py" in lost
