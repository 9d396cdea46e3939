"""Keeps samples of what a release stores, which every later one must open.

In a checkout of the release:

    python -m tests.releases.keep tests/releases/COMMIT

A folder that has been kept is never made again. Every participant in it is a script.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from tests.support.migrated import DATABASE
from tests.support.site import MANAGE, ROOT, Site

CHALLENGES = ("houses", "shopping-list", "explore", "hunt", "search", "sneak")
STUDIES = ("varied", "small", "uploaded-videos")
FILL = """
from pathlib import Path
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test.utils import setup_test_environment
from studies.ethics.erasure import erase
from studies.findings.cached_results import current
from studies.models import Participant
from tests.support import crowds, studies, varied, videos

setup_test_environment()
User.objects.create_superuser("researcher", password="a-password-for-tests")

crowded = crowds.crowded_study(players=5, judges=7)
crowds.fill_the_rest(crowded, "Zoë 走")
erase(Participant.objects.filter(phase__kind="judge").earliest("consented_at"))

consent = studies.Visitor.consent
studies.Visitor.consent = lambda self, **ticks: consent(self, automated="on", sharing="on", **ticks)
varied.VARIED = varied.VARIED.replace("slug: varied", "slug: varied\\ndemo: true")
Path("study.yaml").write_text(varied.VARIED)
study, _ = varied.varied_study()
for name in "ab":
    varied.finish(varied.arrive(study, "judge", name))
varied.go_on(varied.arrive(study, "judge", "half way"))

demo = ("slug: uploaded-videos", "slug: uploaded-videos\\ndemo: true")
uploaded = studies.make_study(demo, play=None, text=videos.EXAMPLE)
call_command("importclips", uploaded.slug, videos.write_example(Path.cwd() / "videos"))
studies.work()
studies.set_state(uploaded, "judge", "open")
studies.Visitor(uploaded, "judge").consent().submit().rate(2).rate(5).rate(1)
current(crowded, "judgments")
studies.work()
"""


def keep(site: Site, out: Path) -> None:
    def printed(*command):
        return json.loads(site.manage(*command, "--json").stdout)

    (out / "recordings").mkdir(parents=True)
    answers = {"replay": {}}
    for challenge in CHALLENGES:
        agent = {"sneak": "sneaker", "defend": "patroller"}.get(challenge, "nearest")
        site.manage("runagent", agent, "--challenge", challenge, "--runs=1", "--record", challenge)
        kept = out / "recordings" / f"{challenge}.json"
        shutil.copy(site.home / challenge / "run-000001.json", kept)
        answers["replay"][challenge] = printed("replay", kept)

    site.manage("train", "pupil", "--agent=greedy", "--runs=9", "--out", out / "agent.json")
    answers["agent"] = printed("runagent", out / "agent.json", "--runs=3")
    baseline = ("--agent=sneaker", "--challenge=sneak", "--runs=10")
    site.manage("regress", "save", out / "baseline.json", *baseline)
    search = ("--vary=curiosity", "--budget=6", "--runs=2", "--fresh-runs=10", "--name=tuned")
    answers["search"] = printed("tune", "reference", *search, "--state", out / "search.json")
    answers["stored agent"] = printed("runagent", "tuned-v1", "--runs=3")
    (out / "answers.json").write_text(json.dumps(answers, indent=1) + "\n")

    site.python(FILL)
    shutil.copy(site.home / "study.yaml", out)
    (out / "exports").mkdir()
    for slug in STUDIES:
        site.manage("exportstudy", slug, out / "exports" / f"{slug}.zip", "--clips", "--audio")
    site.manage("backup", out / "backup.zip")
    site.manage("backup", "--only-ledger", out / "ledger.json")
    site.python("from django.db import connection; connection.cursor().execute('VACUUM')")
    with ZipFile(out / "data-folder.zip", "w", ZIP_DEFLATED) as folder:
        for path in [site.home / DATABASE, *sorted((site.home / "files").rglob("*"))]:
            folder.write(path, path.relative_to(site.home))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        site = Site(Path(home), MANAGE)
        site.env["PYTHONPATH"] = str(ROOT)
        site.manage("migrate")
        keep(site, Path(sys.argv[1]).resolve())
