import json

import pytest
from bs4 import BeautifulSoup

from analysis.simulation import Size
from jobs.models import Job
from replays.models import Clip
from studies.findings.cached_results import current
from studies.findings.judgments import JUDGMENTS
from studies.findings.report import report_html
from studies.models import Member, Participant, Showing
from tests.support.console import computed
from tests.support.scored import scored_run
from tests.support.simulated import add_pairs, fill
from tests.support.studies import Visitor, lend_videos, make_study, set_state, with_clips

pytestmark = pytest.mark.django_db

RESULTS = "/console/studies/small/results/"
CONTROL = ("control: none", "control: greedy")


def claims(page):
    return [" ".join(each.text.split()) for each in page.select(".claim")]


def test_the_verdict_comes_first_overall_and_by_challenge(admin_client):
    study = make_study(CONTROL)
    fill(study, Size(60, 18, 30, 30), [0, -1.5], challenges=("houses", "hunt"))
    page = computed(admin_client, RESULTS)
    assert page.select_one(".card h2").text == "The verdict"
    assert claims(page) == [
        "equivalent reference-v1 passes: it is rated as human-like as the humans, within ±0.5.",
        "less-human The control: greedy-v1 does not pass: "
        "it is rated less human-like than the humans.",
    ]
    parts = [row.td.text for row in page.select(".verdicts tbody tr")]
    assert parts == ["challenge: houses"] * 2 + ["challenge: hunt"] * 2
    assert "Of 60 judges who began, 60 finished" in page.select_one("#methods").text
    assert "unchecked" not in page.text


def test_pairs_get_a_verdict_and_strengths(admin_client):
    study = make_study(CONTROL)
    fill(study, Size(1, 1, 30, 30), [0, 0])
    add_pairs(study, 40, correct=[0.5, 0.9])
    found = current(study, JUDGMENTS)["choices"]
    assert {name: row["verdict"] for name, row in found["sources"].items()} == {
        "reference-v1": "equivalent",
        "greedy-v1": "less-human",
    }
    assert found["sources"]["greedy-v1"]["correct"] == pytest.approx(0.9, abs=0.04)
    assert found["strengths"]["greedy-v1"]["strength"] == pytest.approx(-2.2, abs=0.4)
    assert "Judges chose correctly in" in computed(admin_client, RESULTS).text


def test_clips_that_give_an_agent_away_are_named_and_can_be_played(admin_client):
    study = make_study(CONTROL)
    fill(study, Size(60, 30, 60, 30), [[-2.1] * 12 + [0.525] * 48, -1.5])
    members = Member.objects.filter(source="reference-v1").order_by("pk")
    lapses = {str(clip) for clip in members.values_list("clip", flat=True)[:12]}
    page = computed(admin_client, RESULTS)
    assert claims(page)[0] == (
        "inconclusive reference-v1 gets no pass: in some of its clips it is plainly a machine."
    )
    assert "caught 12 of its 60 clips, against 0 of the 60 by the humans" in page.text
    videos = {each["src"] for each in page.select(".lapses[open] video")}
    assert videos == {f"/console/studies/small/clips/{clip}.mp4" for clip in lapses}
    report = BeautifulSoup(report_html(study), "html.parser")
    assert {each.text for each in report.select(".lapses code")} == lapses | {"clip"}
    assert not report.select("video")


def test_a_study_of_pairs_alone_shows_its_reasons_and_what_goes_with_losing(admin_client):
    study = with_clips(("trials: 1", "trials: 1\n      trial: pair"))
    Visitor(study, "judge").consent().watch().submit(choice=1, confidence=4, reason="<b>It paused")
    set_state(study, "judge", "closed")
    asked = computed(admin_client, RESULTS).select_one("#materials").text
    assert "Which one was played by a human?" in asked
    chosen, other = (each.member.source for each in Showing.objects.order_by("side"))
    for query in "", "?reasons=1":
        row = computed(admin_client, f"/console/studies/small/notes/{query}").select("#remarks td")
        assert [each.text.strip() for each in row[:4]] == [chosen, other, "4", "<b>It paused"]
    assert "Too few clips" in computed(admin_client, "/console/studies/small/suspicion/").text


def test_no_chart_or_table_shows_a_difference_that_cannot_be(admin_client):
    study = make_study()
    fill(study, Size(2, 3, 2, 2, matched=False), [0, 0])
    add_pairs(study, 2, correct=[0.5, 0.5])
    found = current(study, JUDGMENTS)["choices"]
    assert found["sources"]["greedy-v1"]["difference_high"] > 1
    lines = json.loads(found["figures"]["differences"])["data"]
    assert max(abs(x) for line in lines for x in line["x"]) == 0.5
    row = computed(admin_client, RESULTS).select("#verdict-table tbody tr")[-1]
    assert row.select("td")[2].text == "\N{MINUS SIGN}0.50 to +0.50"


def test_in_pairs_a_measure_is_held_against_the_share_won():
    study = make_study()
    fill(study, Size(0, 1, 10, 10), [0, 0])
    add_pairs(study, 20, correct=[0.1, 0.9])
    none = dict.fromkeys(["items", "deliveries", "pauses", "turns", "distance", "coverage"], 0)
    for source, bumps in ("reference-v1", 0), ("human", 5), ("greedy-v1", 9):
        part = none | {"seconds_moving": 0, "rooms": ["hall"], "seconds": 10, "bumps": bumps}
        run = scored_run(source, 0.5, measures={"first_half": part})
        Clip.objects.filter(source=source).update(run=run)
    found = current(study, "suspicion")["correlates"]
    assert (found["of_pairs"], found["clips"], found["rows"][0]["label"]) == (True, 30, "Bumps")
    assert found["rows"][0]["overall"]["rho"] < -0.9


def test_a_report_is_kept_until_the_data_changes(admin_client):
    study = make_study()
    fill(study, Size(8, 6, 6, 6), [0, 0])
    computed(admin_client, RESULTS)
    assert "data-job" not in admin_client.get(RESULTS).text
    assert not Job.objects.exclude(state="done").exists()
    Participant.objects.filter(pk=Participant.objects.first().pk).update(excluded_because="asleep")
    assert "There is newer data" in admin_client.get(RESULTS).text
    page = computed(admin_client, RESULTS)
    assert "excluded: asleep" in page.select_one("#flow").text
    assert "42 ratings by 7 judges" in page.text


def test_one_judge_gets_plain_statements(admin_client):
    study = with_clips()
    Visitor(study, "judge").consent().rate()
    set_state(study, "judge", "closed")
    page = computed(admin_client, RESULTS)
    assert "1 rating by 1 judge" in page.text
    assert not {"nan", "None", "inf"} & set(page.text.replace("None is given", "").split())
    assert "This is unchecked" in page.text


def test_results_are_hidden_while_judging_runs_and_a_look_is_reported(admin_client):
    study = with_clips()
    for page in RESULTS, "/console/studies/small/notes/":
        assert "Results are hidden" in admin_client.get(page).text
    looked = admin_client.post(RESULTS + "look/", {"next": "//elsewhere.invalid/"})
    assert looked.url == RESULTS
    assert "looked at 1 time before judging closed" in computed(admin_client, RESULTS).text
    set_state(study, "judge", "closed")
    assert "Results were looked at 1 time before judging closed" in report_html(study)


def test_a_pilot_has_results_of_its_own_and_can_size_the_study(admin_client):
    study = make_study(play="pilot")
    Visitor(study, "play").play_through()
    lend_videos()
    set_state(study, "judge", "pilot")
    Visitor(study, "judge").consent().rate(5)
    assert "No ratings yet" in computed(admin_client, RESULTS).text
    assert "1 rating by 1 judge" in computed(admin_client, RESULTS + "?pilot").text

    asked = "difference=0&trials=6&judge_sd=1&clip_sd=1&judge_by_source_sd=0&player_sd=0"
    page = computed(admin_client, f"/console/studies/small/power/?{asked}&from_pilot=on")
    assert "A pilot needs at least 5 judges" in page.text


def test_annotations_and_scales_reach_the_report():
    items = "[{id: a, text: A}, {id: b, text: B, reverse: true}]"
    scale = f"{{id: s, type: scale, text: S, labels: [A, B, C], items: {items}}}"
    study = with_clips(
        ("trials: 1", f"trials: 1\n      trial: annotation\n      questions: [{scale}]")
    )
    for point in 1, 2, 3:
        answers = {"q0-s.a": point, "q0-s.b": 4 - point, "stretches": "[[0, 0.5, true]]"}
        Visitor(study, "judge").consent().rate(**answers)
    found = current(study, JUDGMENTS)
    assert found["scales"][0]["alpha"] == pytest.approx(1)
    assert [line["y"] for line in json.loads(found["course"])["data"]] == [[1, 0]] * 3


def test_researchers_text_stays_text_in_figures_and_the_report():
    labels = "  rating: {labels: ['<a href=x>Bot</a>', '</script>']}\n  try_the_game"
    study = with_clips(("  try_the_game", labels))
    Visitor(study, "judge").consent().rate(2)
    bars = json.loads(current(study, JUDGMENTS)["ratings"]["figures"]["distribution"])["data"]
    assert bars[0]["name"] == "&lt;a href=x&gt;Bot&lt;/a&gt;"
    assert report_html(study).count("</script>") == 4
