import json

import numpy as np
import pytest
from bs4 import BeautifulSoup

from replays.games.scavenge.rendering import map_box
from replays.games.scavenge.runs import level_of
from replays.heatmaps import count_places, record_for
from replays.layers import Stretch
from replays.models import Run
from replays.paths import pack
from scavenge.rules import TILE
from studies.findings.cached_results import current
from studies.findings.correlates import measures_on_show
from studies.findings.report import maps_part
from studies.models import Participant, Round, Showing
from tests.support.studies import Visitor, make_study, set_state, with_clips, work

pytestmark = pytest.mark.django_db

CONSOLE = "/console/studies/small/"
HOSTILE = "<img src=x onerror=alert(1)>"
# One square to the east at each sample, for 3 s. Then it stands for 2 s.
EASTWARD = pack([(min(step, 30) * 100 + 50, 250, 0) for step in range(50)])


def page(client, url):
    client.get(CONSOLE + url)
    work()
    return BeautifulSoup(client.get(CONSOLE + url).text, "html.parser")


@pytest.fixture
def showing():
    """A clip of the second second of EASTWARD, which has been judged."""
    study = with_clips()
    Visitor(study, "judge").consent().rate(2, HOSTILE)
    set_state(study, "judge", "closed")
    Run.objects.update(path=EASTWARD)
    return Showing.objects.get()


def test_layers_and_stretches_count_what_happened_where(showing):
    events = [[10, "bump", TILE, 0, []], [70, "bump", 2 * TILE, 0, []], [9, "tag", 0, TILE, []]]
    Run.objects.update(events=events)
    runs = Run.objects.filter(source="human")

    def squares(layer, *stretch):
        records = runs.values_list(record_for(layer), flat=True)
        return count_places(records, runs[0].level.size, layer, Stretch(*stretch)).indices.tolist()

    assert squares("presence", 1, 2) == list(range(74, 84))
    assert (squares("pauses"), squares("pauses", 0, 3), squares("pauses", 4)) == ([94], [], [])
    assert (squares("bumps"), squares("bumps", 2), squares("pick-ups", 0, 1)) == ([1, 2], [2], [32])


def test_a_player_is_one_unit_and_an_agents_identical_runs_are_one():
    study = make_study(("seconds: 5", "seconds: 5\n      rounds: 2"))
    Visitor(study, "play").play_through().play()
    work(leave=["render-clip"])
    Run.objects.update(path=EASTWARD)
    other = Run.objects.filter(source="reference-v1").first()
    Run.objects.filter(pk=other.pk).update(path=EASTWARD[6:])
    found = current(study, "heatmaps", skill=True)
    runs = {each["label"]: each["runs"] for each in found["maps"]}
    assert runs == {"human": 2, "reference-v1": 2, "greedy-v1": 1}
    assert [(each["players"], each["runs"]) for each in found["differences"]] == [(1, 2), (1, 1)]
    assert found["lacks_skill"]
    assert "at least 4" in found["differences"][0]["untested"]


def test_skill_groups_split_the_players(showing, monkeypatch):
    skills = {Round.objects.get().run_id: "Skill 2 of 4"}
    monkeypatch.setattr("studies.findings.heatmaps.skill_of_runs", lambda study: skills)
    maps = current(showing.trial.judge.study, "heatmaps", skill=True)["maps"]
    assert [each["group"] for each in maps] == ["Skill 2 of 4", "", ""]


def test_marks_are_placed_through_the_clips_window_or_by_their_click(showing):
    left, top, width, height = map_box(level_of(showing.member.run.level))
    click = {"x": (left + width * 3.5 / 32) / 960, "y": (top + height * 9.5 / 16) / 540}
    take = showing.trial.takes.create(speaker=showing.trial.judge)
    both = take.utterances.create(start=0, end=1, about_both=True)
    for key, more in enumerate([{}, click, {"x": 0.5, "y": 0.01}, {"utterance": both}]):
        showing.notes.create(key=key, start=0.5, text="Odd.", seems="machine-like", **more)
    showing.notes.create(key="unmarked", start=0.1, text="Hm.")
    showing.annotations.create(start=0.7, end=0.9, human_like=False)
    showing.annotations.create(start=0, end=0.2, human_like=True)

    found = current(showing.trial.judge.study, "suspicion")
    assert [each["squares"] for each in found["moments"]] == [[79], [291], [79], [81, 82, 83]]
    assert found["counts"] == {"machine-like": 4, "human-like": 1, "unmarked": 1}
    assert found["about_both"] == 1
    # Two marks, where three of the eleven samples would expect 4 x 3/11.
    ratio = np.array(json.loads(found["figure"])["data"][0]["z"])
    assert ratio[2, 15] == pytest.approx((2 + 2) / (4 * 3 / 11 + 2), abs=1e-4)


def test_a_hot_place_opens_its_moments_as_text(showing, admin_client, client):
    for key, text in enumerate([HOSTILE, "Odd."]):
        showing.notes.create(key=key, start=0.5, text=text, seems="machine-like")
    link = page(admin_client, "suspicion/").find("a", string="Place 1")["href"]
    moments = page(admin_client, "suspicion/" + link.partition("#")[0]).find(id="moments")
    assert moments.video["src"].endswith(f"{showing.member.clip_id}.mp4#t=0.50")
    assert (moments.text.count(HOSTILE), moments.img) == (3, None)
    assert "0 moments" in page(admin_client, "suspicion/?x=1&y=9").text
    assert client.get(CONSOLE + "suspicion/").status_code == 302

    report = BeautifulSoup(maps_part(showing.trial.judge.study).html, "html.parser")
    figures = [json.loads(each["data-figure"]) for each in report.select("[data-figure]")]
    pictures = [each["layout"]["images"][0]["source"][:15] for each in figures]
    assert pictures == ["data:image/png;"] * 4
    assert [each["layout"]["meta"]["title"] for each in figures[2:]] == [
        "Presence on house-01: greedy-v1",
        "Machine-like marks on house-01: clips of all sources",
    ]

    assert "On house-01, 2 differences" in report.text

    Participant.objects.filter(pk=showing.trial.judge_id).update(excluded_because="by hand")
    assert "No clip is judged yet" in page(admin_client, "suspicion/").text


def test_bad_choices_and_missing_data_get_plain_statements(showing, admin_client):
    assert "must end after it starts" in page(admin_client, "maps/?start=3&end=2&layer=x").text
    assert page(admin_client, "maps/?start=3&end=2").select_one("[aria-invalid]")["value"] == "2"
    assert "No run lasts" in page(admin_client, "maps/?start=60").text
    text = page(admin_client, "suspicion/?x=no&source=nobody").text
    assert "no machine-like note" in text
    assert "Too few clips" in text

    Run.objects.update(path=b"")
    showing.trial.judge.study.derived.all().delete()
    assert "gave no positions" in page(admin_client, "maps/").text
    assert "No judged clip has a trajectory" in page(admin_client, "suspicion/").text
    assert "nothing to map" in maps_part(showing.trial.judge.study).html


def test_a_demo_is_marked_as_simulated_and_never_called_human(showing, admin_client):
    study = showing.trial.judge.study
    type(study).objects.update(demo=True)
    Run.objects.update(simulated=True)
    study.sets.update(simulated=True)
    for url in "maps/", "suspicion/":
        text = page(admin_client, url).text
        assert "Simulated:" in text
        assert "human" not in text.replace("human-like", "")


def test_measures_are_those_of_the_parts_on_show():
    none = dict.fromkeys(["items", "deliveries", "pauses", "turns", "distance", "coverage"], 0)
    part = none | {"seconds_moving": 0, "rooms": ["hall"], "seconds": 10}
    measures = {"first_half": part | {"bumps": 20}, "scouting": part | {"bumps": 0}}
    assert measures_on_show(measures, 7, 11)["bumps"] == 0.5
    assert measures_on_show({}, 0, 5) == {}
