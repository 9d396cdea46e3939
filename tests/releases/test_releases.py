"""What each release stored opens, whole. An export may gain tables and columns, and no more."""

import io
import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from django.core.management import call_command

import agents
from replays.encoding import write_mp4
from replays.games.scavenge.rendering import pictures
from replays.models import Clip
from scavenge.challenges import CHALLENGES
from scavenge.goals import GOALS
from studies.design.parsing import parse_design
from studies.lost_files import check_files
from studies.models import Study
from studies.pool.sets import offer
from tests.support.console import computed
from tests.support.reuse import add_player
from tests.support.site import Site, tables_in
from tests.support.studies import work
from tests.support.videos import frames_in, settings_in

RELEASES = sorted(each.parent for each in Path(__file__).parent.glob("*/answers.json"))
# What people gave, or what was made of it. The rest of a package describes these.
KEPT_AS_THEY_WERE = ("recordings/", "levels/", "clips/", "audio/")


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release(request):
    return request.param


def run(*command):
    call_command(*map(str, command), stdout=(out := io.StringIO()), stderr=io.StringIO())
    return out.getvalue()


def answers_of(release):
    return json.loads((release / "answers.json").read_text())


def assert_holds(now, then, at=""):
    """`now` may have keys that `then` lacks."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{at}/{key}"
            assert_holds(now[key], value, f"{at}/{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), at
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{at}/{index}")
    else:
        assert now == (pytest.approx(then) if isinstance(then, float) else then), at


def contents(package):
    with ZipFile(package) as archive:
        names = [name for name in archive.namelist() if name.startswith(KEPT_AS_THEY_WERE)]
        return {
            "tables": tables_in(package),
            "files": {name: archive.read(name) for name in names},
            "designs": json.loads(archive.read("study.json"))["versions"],
            "results": json.loads(archive.read("results.json")),
        }


def assert_exports_the_same(release, manage, folder):
    kept = sorted(release.glob("exports/*.zip"))
    assert len(kept) >= 3
    for then in kept:
        manage("exportstudy", then.stem, folder / then.name, "--clips", "--audio")
        assert_holds(contents(folder / then.name), contents(then), then.stem)


def test_its_data_folder_is_migrated_and_exports_the_same(release, tmp_path):
    site = Site(tmp_path / "home")
    site.env.pop("DATABASE_URL", None)
    shutil.unpack_archive(release / "data-folder.zip", site.home)
    assert_exports_the_same(release, site.manage, tmp_path)


@pytest.mark.django_db(transaction=True)
@pytest.mark.usefixtures("own_storage")
def test_its_backup_is_restored_and_exports_the_same(release, tmp_path, request):
    run("restore", release / "backup.zip", "--ledger", release / "ledger.json")
    assert_exports_the_same(release, run, tmp_path)
    played = json.loads(run("runagent", "tuned-v1", "--runs=3", "--json"))
    assert_holds(played, answers_of(release)["stored agent"])
    # It holds results that the release had computed.
    page = computed(request.getfixturevalue("admin_client"), "/console/studies/small/results/")
    assert page.select(".claim") and not page.select("[data-job]")


@pytest.mark.django_db(transaction=True)
@pytest.mark.usefixtures("own_storage")
@pytest.mark.sqlite_only
def test_its_pool_grows_and_is_mended_with_the_encoder_that_it_had(release):
    run("restore", release / "backup.zip", "--ledger", release / "ledger.json")
    study = Study.objects.get(slug="varied")
    clips = Clip.objects.filter(memberships__clip_set__study=study)
    before, lost = clips.count(), Path(clips.first().file.path)
    then = settings_in(lost.read_bytes())
    lost.unlink()
    check_files()
    offer(add_player(study).rounds.get())
    work()
    assert "keyint=60" in then and not clips.without_video()
    assert [settings_in(Path(clip.file.path).read_bytes()) for clip in clips] == [then] * (
        before + 2
    )


def test_a_run_is_drawn_as_it_drew_it(release, tmp_path):
    with ZipFile(release / "exports/varied.zip") as package:
        # Each of these is `tests.support.studies.one_video`.
        name = next(name for name in package.namelist() if name.startswith("clips/"))
        then = frames_in(io.BytesIO(package.read(name)))
    recording = agents.play("reference", CHALLENGES["houses"].setup(0, 1), 1)
    write_mp4(pictures(recording, 0, 30), path := tmp_path / "clip.mp4")
    for old, new in zip(then[::10], frames_in(path)[::10], strict=True):
        # In squares of 12 pixels, since encoding spreads the least difference as noise.
        assert np.abs((new - old).reshape(45, 12, 80, 12, 3).mean(axis=(1, 3))).max() < 8


def test_its_recordings_replay_to_the_same_scores_and_measures(release):
    goals = set()
    for challenge, then in answers_of(release)["replay"].items():
        path = release / "recordings" / f"{challenge}.json"
        assert_holds(json.loads(run("replay", path, "--json")), then)
        goals.add(json.loads(path.read_text())["goal"])
    assert goals >= set(GOALS) - {"together", "defend"}


@pytest.mark.django_db
@pytest.mark.on_servers
def test_its_study_files_give_the_same_designs(release):
    run("loadstudy", release / "study.yaml")
    then = contents(release / "exports/varied.zip")["designs"]["1"]
    assert_holds(Study.objects.get().version.content, then)
    for package in release.glob("exports/*.zip"):
        design = parse_design(ZipFile(package).read("study.yaml"))
        assert_holds(design.model_dump(mode="json"), contents(package)["designs"]["1"])


def test_its_saved_agent_plays_the_same(release):
    played = json.loads(run("runagent", release / "agent.json", "--runs=3", "--json"))
    assert_holds(played, answers_of(release)["agent"])


def test_its_baseline_shows_no_change(release):
    result = json.loads(run("regress", "compare", release / "baseline.json", "--json"))
    assert result["tests"] and not result["changed"] and not result["edits"]
    assert all(test["before"] == pytest.approx(test["after"]) for test in result["tests"])


@pytest.mark.django_db
def test_its_search_is_resumed(release, tmp_path):
    state = shutil.copy(release / "search.json", tmp_path)
    search = "tune reference --vary=curiosity --budget=6 --runs=2 --fresh-runs=10 --name=tuned"
    call_command(
        *search.split(), "--json", "--state", state, stdout=(out := io.StringIO()), stderr=out
    )
    said, _, result = out.getvalue().partition("\n")
    assert said == "Resuming after candidate 6."
    assert_holds(json.loads(result), answers_of(release)["search"])
