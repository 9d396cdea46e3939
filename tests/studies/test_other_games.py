"""The console with a game that scores in points, and with one that gives no score and no path."""

import io
import re
import subprocess
import sys
import zipfile

import pytest
from scipy.stats import mannwhitneyu

from replays.models import Footage, Run
from studies.ethics.erasure import erase
from studies.export.package import write_package
from studies.export.scope import Scope
from studies.findings import automatic_judge
from studies.findings.cached_results import current
from studies.findings.report import report_html
from studies.models import Member, Participant, Round, Showing
from tests.support import builds, corridor, scored, toy_games
from tests.support.console import computed
from tests.support.heatmaps import assert_counts_suffice
from tests.support.recruiting import listed, words
from tests.support.site import tables_in
from tests.support.studies import (
    Visitor,
    exported,
    exported_table,
    lend_videos,
    make_study,
    set_state,
    work,
)
from tests.support.tour import OF_A_STUDY

pytestmark = pytest.mark.django_db

PAGE = "/console/studies/corridor/"
OURS = re.compile(
    r"\b(fog|bag|house|hands|(?<!data )collect(ion|ed)|shelter|keys|verified)\b", re.I
)


@pytest.fixture(autouse=True)
def with_the_toys():
    with corridor.added(toy_games.ALL):
        yield


def a_study(game, *changes):
    return make_study(("game: corridor", f"game: {game}"), *changes, text=corridor.STUDY)


def judged(study, players, judges, rounds=1):
    for _ in range(players):
        player = Visitor(study, "play").consent()
        for _ in range(rounds):
            player.play()
    lend_videos()
    set_state(study, "judge", "open")
    for number in range(judges):
        judge = Visitor(study, "judge").consent().play()
        while judge.page == "judge":
            judge.rate(1 + (number + Showing.objects.count()) % 5)
    set_state(study, "judge", "closed")


def every_page(client):
    """Their words by their addresses. None speaks of our game, or calls a run verified."""
    player = Participant.objects.filter(phase__kind="play").first()
    own = f"participants/{player.pk}", "design/pool", "design/play/steps/1", "lab", "lab/train"
    addresses = [name.replace("study", ".") for name in OF_A_STUDY] + [*own]
    pages = {
        name: words(computed(client, f"{PAGE}{name}/".replace("./", "")).main) for name in addresses
    }
    said = {
        name: OURS.findall(text.replace("cannot be verified", "")) for name, text in pages.items()
    }
    assert not {name: found for name, found in said.items() if found}
    assert "The lab is for scavenge" in pages["lab/train"] and "Train" not in pages["lab"]
    return pages | {"player": pages[own[0]]}


def test_a_game_with_points(admin_client, tmp_path):
    study = a_study("points", ("15}", "15, rounds: 2}"), ("trials: 1", "trials: 8"))
    judged(study, players=8, judges=2, rounds=2)
    pages = every_page(admin_client)

    def medians(source):
        runs = Run.objects.filter(memberships__source=source)
        by_unit = {}
        for run in runs:
            unit = run.round.participant_id if source == "human" else run.pk
            by_unit.setdefault(unit, []).append(run.score["points"])
        return [sum(two) / len(two) for two in by_unit.values()]

    _, _, random = current(study, "play")["challenges"][0]["sources"]
    assert random["median_points"] < -1000
    assert random["p_points"] == mannwhitneyu(medians("random"), medians("human")).pvalue
    assert "Mean points" in pages["scores"] and "%" not in pages["scores"]
    assert "The corridor was filmed." in pages["results"] and "as recorded" in pages["player"]
    assert "cannot be verified by replay" in pages["results"]
    assert "could not draw this level (no display)" in pages["maps"]
    assert "Door events on corridor" in words(
        computed(admin_client, PAGE + "maps/?layer=door+events")
    )
    assert "door events" in [each["layer"] for each in assert_counts_suffice(study)]
    assert "Distance a second" in pages["suspicion"]
    assert "Timer" in pages["design/pool"] and "In points." in pages["design/pool"]

    clips = automatic_judge._clips(study, "random")
    assert clips.groupby("player")["is_agent"].agg(list).map(sorted).tolist() == [[0, 0, 1, 1]] * 8
    told = computed(admin_client, PAGE + "automatic-judge/?agent=random")
    assert "random from the humans: AUC" in words(told)
    assert "random from the humans: AUC" in report_html(study)

    tables = exported(study)
    assert {(row["game"], row["verified"], row["full"]) for row in tables["runs"]} == {
        ("points", "false", "")
    }
    assert min(float(row["points"]) for row in tables["runs"]) < -1000
    own = {row["measure"]: row["value"] for row in tables["gamemeasures"]}
    assert own.keys() == {"far", "first_half.jumps", "score.lives"} and not tables["measures"]
    with (tmp_path / "data.zip").open("wb") as file:
        write_package(Scope(study), file)
    zipfile.ZipFile(tmp_path / "data.zip").extractall(tmp_path)
    subprocess.run([sys.executable, "reproduce.py"], cwd=tmp_path, check=True)


def test_a_game_with_no_score_and_no_path(admin_client, monkeypatch):
    monkeypatch.setattr(toy_games.Bare, "verifies", lambda *_: False)
    study = a_study("bare", ("[walker]", "[random]\n  control: none"))
    judged(study, players=1, judges=1)
    pages = every_page(admin_client)
    assert "bare gives no score" in pages["scores"] and "gave no positions" in pages["maps"]
    assert "or a click that its game can place" in pages["suspicion"]
    assert "no run in the pool has one" in pages["automatic-judge"]
    assert "bare gives no score" in (report := report_html(study)) and "classifier" not in report

    for key, (x, y) in enumerate([(0.5, 0.5), (0.5, 0.6), (0.52, 0.5), (0.9, 0), (None, None)]):
        Showing.objects.get().notes.create(key=key, start=1, x=x, y=y, seems="machine-like")
    found = current(study, "suspicion")
    assert (len(found["moments"]), found["unplaced"]) == (3, 2)
    assert abs(found["places"][0]["x"] - 7) <= 1
    page = words(computed(admin_client, PAGE + "suspicion/"))
    assert "an even spread" in page and "no picture of this level" in page


def test_an_agents_films_count_once_only_if_they_share_a_clip():
    study = make_study(play=None)
    for number in range(3):
        agent = scored.scored_run("greedy-v1", 0.5, keys="...")
        Footage.objects.create(run=agent, digest=number)
        member = scored.pool(scored.play(scored.enrol(study), 0.5), agent)["greedy-v1"]
    assert current(study, "play")["repeats"] == 0
    Member.objects.filter(source="greedy-v1").update(clip=member.clip)
    assert current(study, "play")["repeats"] == 2


@pytest.mark.usefixtures("own_storage")
def test_the_film_of_a_run_is_exported_with_the_clips_but_not_for_sharing():
    study = builds.built_study()
    run = builds.played(study).run
    Participant.objects.update(allows_sharing=True)
    write_package(Scope(study, with_clips=True), file := io.BytesIO())
    (row,) = tables_in(file)["runs"]
    assert zipfile.ZipFile(file).read(row["film"]) == run.footage.file.read()
    (shared,) = exported(study, with_clips=True, for_sharing=True)["runs"]
    assert not shared["film"]


def test_points_pay_no_bonus_and_stop_no_withdrawal(admin_client):
    study = a_study("points", ("play:\n", "play:\n  recruiter: {type: parameter, parameter: id}\n"))
    player = Visitor(study, "play", query="?id=ann").consent().play().participant
    work(leave=["render-clip"])
    erase(player)

    def asking(query):
        return computed(admin_client, f"{PAGE}phases/play/recruiting/?{query}")

    assert listed(page := asking("fixed=1"), "bonuses") == ["ann,1.00"]
    assert "no perfect score" in words(page) and not page.select("[name=for_score]")
    assert listed(page := asking("fixed=1&for_score=2"), "bonuses") == []
    assert "Nothing is listed" in words(page)


def test_a_game_that_keeps_failing_is_hard_to_miss(admin_client):
    study = a_study("corridor", ("consent:\n", "consent:\n  ask_to_share: true\n"))
    for _ in range(2):
        Visitor(study, "play").consent(allows_sharing="on").play()
    leaver = Visitor(study, "play").consent().play().participant
    work(leave=["render-clip"])
    erase(leaver)
    assert {row["verified"] for row in exported_table(study, "runs")} == {"true"}

    def notices():
        found = [
            computed(admin_client, PAGE + page).select("#game-failures")
            for page in ("", "monitor/")
        ]
        assert found[0] == found[1]
        return "".join(map(words, found[0]))

    assert not notices()
    cause = "<b>KeyError</b> in /srv/game.py"
    for round, said in zip(Round.objects.all(), ("has failed.", "keeps failing."), strict=True):
        Run.objects.filter(round=round).update(flags=["failed"], problem=cause, keys="", score=None)
        assert said in notices() and cause in notices()
    page = computed(admin_client, f"{PAGE}participants/{round.participant_id}/")
    assert words(page.select_one(".verification")) == f"the game failed {cause}"
    study.sets.all().delete()
    Participant.objects.update(allows_sharing=True)
    for sharing, problem in (False, cause), (True, "the game broke down"):
        runs = exported_table(study, "runs", for_sharing=sharing)
        assert [(row["verified"], row["problem"]) for row in runs] == [("false", problem)] * 2
