"""A live step of `defend`: a person beside agents, or with two seats the live test."""

import io
import json
import zipfile

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

import agents
from console.monitor.panels import panels
from replays.games.scavenge.runs import recording_of, setup_of
from replays.live.keeping import Progress
from scavenge.keys import encode
from scavenge.recording import verify
from studies.design.parsing import StudyError
from studies.ethics.own_data import own_data_response
from studies.findings.cached_results import current
from studies.findings.heatmaps import HEATMAPS
from studies.findings.methods import playing
from studies.findings.play import PLAY
from studies.findings.review.materials import materials_of
from studies.live import waiting
from studies.live.storing import Report, store
from tests.support.editor import DESIGN, errors, save, small
from tests.support.live import live_study
from tests.support.room import FINE, arrive, coin, meet, wait
from tests.support.studies import exported_table, work

pytestmark = pytest.mark.django_db

POOL = (
    "play:\n",
    "pool:\n  agents: [patroller]\n  control: none\n  start: 0\n  least_seconds: 2\nplay:\n",
)


def defended(*fields, changes=()):
    """Its shelter falls within seconds."""
    rules = "raiders: {extra_raiders: 10, guard_speed: 150, guard_fire_rate: 600}"
    step = ["agents: [patroller+hands]", "challenge: defend", rules, *fields]
    return live_study(
        ("agents: [greedy]", "\n      ".join(step)), ("seconds: 5", "seconds: 30"), *changes
    )


def play_out(match, conduct=FINE):
    """As the referee would, whose last batch may go past the end."""
    played = agents.play("patroller", setup_of(match.seats.first().run), 1)
    keys = [encode(each + b"\0\0") for each in played.keys_by_seat]
    store([Report(match.pk, Progress("over", keys, [conduct] * len(keys)))])


def text_of(html):
    return BeautifulSoup(html, "html.parser").get_text().lower()


def test_a_squad_is_played_without_a_wait_or_a_rating_and_gives_sets_and_scores():
    study = defended("defenders: 3", "advantages: [trails]", changes=[POOL])
    visitor = arrive(study)
    assert "partner" not in visitor.soup.select_one("#room").text
    for _ in range(2):
        assert visitor.reload().page == "live"
        [match] = wait(visitor.participant)
        assert sorted(match.seats.values_list("source", flat=True)) == [
            "human",
            *["patroller-v1+hands"] * 2,
        ]
        play_out(match)
    assert visitor.reload().page == "debrief"
    work(leave=["render-clip"])

    own = visitor.participant.seats.first()
    world = verify(recording_of(own.run))
    assert (own.run.flags, world.rules.trails, world.tick < 900) == ([], 1, True)
    matched = study.sets.get(round__run=own.run).members.get(source="patroller-v1").run
    assert (matched.seat, matched.log["partner"]) == (own.number, "patroller-v1+hands")

    [row] = (row for row in exported_table(study, "runs") if row["run"] == str(own.run_id))
    assert (int(row["raiders_downed"]), float(row["points"])) == (world.downed, own.score["points"])
    assert float(row["distance_apart"]) > 0 and row["seconds_near_ally"]
    assert not exported_table(study, "gamemeasures")
    assert {row["left_out"] for row in exported_table(study, "seats")} == {""}

    current(study, PLAY), work(leave=["render-clip"])
    assert [each["score"] for each in current(study, PLAY)["challenges"]] == ["points"]
    current(study, HEATMAPS), work(leave=["render-clip"])
    [difference] = current(study, HEATMAPS)["differences"]
    assert "not independent" not in difference["untested"]
    methods = " ".join(playing.sentences(study))
    assert "3 defenders with trails" in methods and "patroller-v1+hands in 2 rounds" in methods
    assert "partner" not in methods + str(materials_of(study)["phases"][0]["steps"]).lower()
    assert "partner" not in text_of(panels(study, timezone.now())["live"])
    with zipfile.ZipFile(io.BytesIO(own_data_response(visitor.participant).content)) as theirs:
        assert len(json.loads(theirs.read("my-data.json"))["matches"]) == 2


def test_a_squad_waits_while_the_server_is_full_but_not_past_the_limit(monkeypatch):
    monkeypatch.setattr(waiting, "MOST_AGENTS", 5)
    study = defended("wait_seconds: 3")
    first, second = arrive(study).participant, arrive(study).participant
    assert wait(first)
    assert not wait(second, seconds=1)
    assert wait(second, seconds=3)


def test_a_flagged_match_gives_no_set_and_the_methods_say_so():
    study = defended(changes=[POOL])
    [match] = wait(arrive(study).participant)
    play_out(match, FINE._replace(flags=frozenset({"late"})))
    work()
    assert not study.sets.exists()
    assert "In 1 round the player or an ally was flagged" in " ".join(playing.sentences(study))


def test_two_defenders_are_a_live_test(monkeypatch):
    study = defended("defenders: 2")
    coin(monkeypatch, together=True)
    one, other = arrive(study), arrive(study)
    [match] = meet(one.participant, other.participant)
    play_out(match)
    assert (one.reload().page, other.reload().page) == ("partner", "partner")


@pytest.mark.parametrize(
    ("field", "said"),
    [
        ("control: patroller", "control: in a squad of 4 no partner is hidden or rated"),
        ("defenders: 7", "defenders"),
        ("advantages: [flight]", "further_sight"),
    ],
)
def test_what_a_squad_cannot_have_is_refused(field, said):
    with pytest.raises(StudyError, match=said):
        defended(field)


def test_a_pool_is_told_that_its_usual_control_cannot_defend():
    with pytest.raises(StudyError, match="control: random-v1 cannot play defend"):
        defended(changes=[POOL, ("  control: none\n", "")])


def test_the_rules_of_defend_are_refused_elsewhere_and_not_stored_while_unset():
    with pytest.raises(StudyError, match="defenders: there are none in together"):
        live_study(("rounds: 2", "defenders: 3"))
    [step, _] = live_study().version.content["play"]["steps"]
    assert step.keys().isdisjoint({"defenders", "advantages", "raiders"})


def test_the_editor_makes_a_squad_and_turns_it_into_a_test(admin_client):
    live_study(("slug: live", "slug: small"), play=None)
    boxes = {"challenge": "defend", "agents": "patroller", "advantages": ["trails"]}
    boxes["raiders.raider_health"] = "2"
    assert not errors(save(admin_client, "play/steps/1/", boxes))
    step = small().design.squad
    assert (step.seats, step.rules.trails, step.rules.raider_health) == (4, 1, 2)

    assert "nothing to change" in save(admin_client, "play/steps/1/").text
    assert "All your allies" in admin_client.get(f"{DESIGN}preview/play/1/").text
    assert not errors(save(admin_client, "play/steps/1/", {"defenders": "2"}))
    assert small().design.live.rating.text == "Who was your partner?"
