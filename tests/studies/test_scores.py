import pytest
from django.urls import reverse
from scipy.stats import mannwhitneyu

from studies.findings.cached_results import current
from studies.findings.play import PLAY, skill_of_runs
from studies.findings.report import play_part
from tests.support.scored import enrol, play, pool, scored_run
from tests.support.studies import make_study, work

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    return make_study()


def page(client):
    client.get(url := reverse("console:scores", args=["small"]))
    work()
    return " ".join(client.get(url).text.split())


def test_agents_meet_only_the_pools_runs_and_nobody_counts_twice(study):
    agent = study.design.pool.agents[0]
    for first, second in (0.1, 0.3), (0.3, 0.5), (0.5, 0.7):
        player = enrol(study)
        pool(play(player, first), scored_run(agent, 0.9, keys="same"))
        pool(play(player, second), scored_run(agent, second + 0.05))
        play(player, 1.0)
    found = current(study, PLAY)
    everything, pooled, of_agent = found["challenges"][0]["sources"]
    assert (everything["runs"], everything["median_collection"]) == (9, 0.5)
    assert (pooled["runs"], pooled["units"]) == (6, 3)
    assert pooled["median_collection"] == pytest.approx(0.4)
    assert (of_agent["units"], found["repeats"]) == (4, 2)
    expected = mannwhitneyu([0.9, 0.35, 0.55, 0.75], [0.2, 0.4, 0.6])
    assert (of_agent["u"], of_agent["p_collection"]) == pytest.approx(tuple(expected))


def test_what_is_left_out_is_counted(study, admin_client):
    player = enrol(study)
    play(player, 0.4)
    play(player, 1, purpose="practice")
    play(player, 1, purpose="calibration")
    play(player, 1, flags=["paused"])
    play(player, 1, state="open")
    play(enrol(study, excluded_because="asked"), 1)
    play(enrol(study, pilot=True), 0.7)
    play(enrol(study, simulated=True), 1)
    found = current(study, PLAY)
    assert found["challenges"][0]["sources"][0]["median_collection"] == 0.4
    assert dict(found["left_out"]) == {
        "practice": 1,
        "calibration": 1,
        "flagged as paused": 1,
        "not finished or not yet checked": 1,
        "by an excluded participant": 1,
    }
    assert "Skill groups need at least 8 players" in page(admin_client)
    assert skill_of_runs(study) == {}
    pilot = current(study.as_pilot(), PLAY)
    assert pilot["challenges"][0]["sources"][0]["median_collection"] == 0.7


def test_skill_groups_hold_players_and_place_agents(study):
    agent = study.design.pool.agents[0]
    rounds = [play(enrol(study), c + d) for c in (0.1, 0.3, 0.6, 0.9) for d in (0, 0.01)]
    pool(rounds[0], scored_run(agent, 0.55))
    labels = skill_of_runs(study)
    assert [labels[r.run_id] for r in rounds] == [f"Skill {n} of 4" for n in "11223344"]
    groups = current(study, PLAY)["skill"]["groups"]
    assert [[each["label"] for each in g["agents"]] for g in groups] == [[], [], [agent], []]


def test_groups_are_tested_only_if_they_are_different_people(study):
    for at, condition in enumerate("aabb"):
        player = enrol(study, condition=condition)
        play(player, at / 10, "ascending", level=0)
        play(player, at / 10, "descending", level=1)
    order, condition = current(study, PLAY)["challenges"][0]["factors"]
    assert order["levels_differ"]
    assert [row["p_collection"] for row in order["rows"]] == [None, None]
    assert not condition["levels_differ"]
    assert (condition["rows"][1]["units"], condition["rows"][1]["rank_biserial"]) == (2, 1)


def test_no_data_and_constant_scores_of_scripts_are_stated_plainly(admin_client):
    study = make_study(("slug: small", "slug: small\ndemo: true"))
    assert "No runs yet" in page(admin_client)
    for _ in range(2):
        round = play(enrol(study, simulated=True), 0.5)
        pool(round, scored_run(study.design.pool.agents[0], 0.5))
    section = play_part(study).html
    assert "Every run collected the same" in section
    assert "simulated stand-in" in section
    assert "human" not in section
    assert "NaN" not in section
