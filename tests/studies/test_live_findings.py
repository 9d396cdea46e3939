"""A live test's verdict in a study: what enters it, and the pages and package that tell it."""

import json
import zipfile

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

import lookalike
from analysis.live import power
from replays.models import Run
from studies.checklist import checklist
from studies.ethics.erasure import erase
from studies.findings.cached_results import current
from studies.findings.covered import Covered
from studies.findings.judgments import JUDGMENTS
from studies.findings.live import planning
from studies.findings.live.limitations import other_verdicts
from studies.findings.live.rounds import live_rounds
from studies.findings.report import report_html
from studies.models import Participant
from studies.teams.tokens import make_token
from tests.studies.test_export import assert_valid
from tests.studies.test_reproduce import assert_reproduced, reproductions, unpacked
from tests.support.console import computed
from tests.support.live import add_draw, add_match, live_study
from tests.support.partners import fill_live
from tests.support.scored import enrol
from tests.support.studies import exported, set_state, work

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("own_storage")]

CONSOLE = "/console/studies/live"
WITH_A_CONTROL = (
    "      agents: [greedy]\n",
    "      agents: [greedy]\n      control: random\n      margin: 0.8\n      questions:\n"
    "        - {id: fun, type: likert, text: 'Was it <b>fun</b>?', labels: [Little, Some, Much]}\n",
)


def fates(study):
    return list(live_rounds(Covered.whole(study))["left_out"])


def change(person, **fields):
    Participant.objects.filter(pk=person.pk).update(**fields)


@pytest.mark.parametrize("agent", [None, "greedy-v1"])
def test_one_rule_says_who_enters_whatever_the_coin_said(agent):
    study = live_study()
    first, second = enrol(study), enrol(study)
    add_draw(study, agent, (first, second))
    change(first, finished_at=None)
    assert fates(study) == ["", ""]
    change(first, excluded_because="attention")
    assert fates(study) == ["excluded", "excluded"]
    change(first, excluded_because="", simulated=True)
    assert fates(study) == ["excluded"]
    change(first, simulated=False)
    assert current(study, JUDGMENTS)["live"]["ratings"] == 2
    erase(Participant.objects.get(pk=first.pk))
    found = current(study, JUDGMENTS)["live"]
    assert (found["ratings"], found["partner_withdrew"]) == (1, int(not agent))


@pytest.mark.parametrize("agent", [None, "greedy-v1"])
@pytest.mark.parametrize("fault", [{"excluded_because": "attention"}, {"simulated": True}])
def test_an_exclusion_outlives_a_withdrawal(agent, fault):
    study = live_study()
    add_draw(study, agent, (first := enrol(study), None))
    change(first, **fault)
    erase(Participant.objects.get(pk=first.pk))
    assert fates(study) == ["excluded"]


def test_each_round_that_is_left_out_has_its_reason():
    study = live_study()
    add_match(study, None, "greedy-v1", randomised=False)
    add_match(study, flags=(["left"], []))
    add_match(study, None, "greedy-v1", flags=([], ["idle"]))
    add_match(study, None, "greedy-v1", state="void")
    add_match(study, ratings=(None, 4))
    add_match(study, enrol(study, pilot=True), enrol(study, pilot=True))
    assert fates(study) == [
        *("not-randomised", "left", "partner-left", "partner-idle", "void", "unrated", "")
    ]
    assert fates(study.as_pilot()) == ["", ""]
    found = current(study, JUDGMENTS)
    kinds = found["live"]["matches"]["kinds"]
    assert [(each["rounds"], each["analysed"]) for each in kinds.values()] == [(4, 1), (2, 0)]
    assert "3 of 4 with the human partners and 2 of 2 with greedy-v1 were" in found["methods"]
    assert "90% interval" not in found["methods"]


def test_the_methods_add_up_after_a_withdrawal_and_a_void_match():
    study = live_study()
    leaver, one, other = (enrol(study) for _ in range(3))
    add_draw(study, None, (leaver, one))
    add_draw(study, "greedy-v1", (leaver, other))
    [void] = add_draw(study, None, (one, other), state="void")
    Run.objects.filter(match_seat__match=void).update(flags=["reloaded"])
    add_draw(study, None, (one, other))
    erase(leaver)
    methods = current(study, JUDGMENTS)["methods"]
    assert "In 2 rounds each, 2 players played" in methods
    assert "scores and paths has 3 runs" in methods and "2 from a void match" in methods
    assert "3 matches of two players, 1 match with greedy-v1 and 1 more with an agent" in methods


def test_a_verdict_is_another_only_if_there_are_two():
    def said(*verdicts):
        cells = ({"source": "a", "verdict": x, "difference_low": low} for x, low in verdicts)
        rows = [{"label": "So", "adds": bool(at), "cells": [x]} for at, x in enumerate(cells)]
        return " ".join(other_verdicts(rows))

    assert said((None, None), ("inconclusive", None)) == ""
    assert "enough ratings for a verdict on a" in said((None, None), ("less-human", -1))
    assert said(("equivalent", 0), ("less-human", -1)) == "So, the verdict on a is another."


def test_those_who_never_reached_a_question_did_not_answer_it():
    about = "    - {type: questionnaire, blocks: [demographics]}\n    - type: debrief"
    study = live_study(("    - type: debrief", about))
    fill_live(study, 6, [0])
    report = report_html(study)
    assert "No answer" in report and "answered “No answer”" not in report


@pytest.mark.parametrize(
    ("quota", "best", "said"),
    [(80, 0.9, "The quota of 80 is below the 250 people"), (250, 0.9, ""), (400, 0.7, "No size")],
)
def test_a_quota_below_the_planned_size_is_warned_of(quota, best, said):
    study = live_study(("  steps:", f"  quota: {quota}\n  steps:"), play=None)
    sizes = (2, 60, 0.3), (2, 250, best), (5, 60, 0.9)
    plan = dict.fromkeys(("difference", "setting", "advice", "losses"), 0) | {
        "design": planning.assumed(study.design.live),
        "rows": [dict(zip(("rounds", "people", "power"), x, strict=True)) for x in sizes],
    }
    study.derived.create(kind=planning.LIVE_POWER, content=plan, made_at=timezone.now())
    [found] = [item for item in checklist(study.phases.get()) if item.name == "Power"]
    assert [each[: len(said)] for each in found.problems] == [said] * bool(said)
    if quota == 80:
        set_state(study, "play", "open")
        assert f"A quota of 80. <b>{said}" in report_html(study)


def test_the_page_the_api_and_the_package_give_one_verdict(admin_client, admin_user, tmp_path):
    study = live_study(WITH_A_CONTROL)
    players = fill_live(study, 50, [0, -1.6], lambda rating: {"fun": 1 + rating // 2})
    add_match(study, None, study.design.live.agents[0], (1, None), flags=([], ["left"]))
    erase(players[0])
    change(players[1], excluded_because="attention")
    set_state(study, "play", "closed")

    page = computed(admin_client, f"{CONSOLE}/results/")
    assert page.select_one(".card")["id"] == "live-verdict"
    assert [tag.text for tag in page.select("#live-verdict .tag")] == ["equivalent", "less-human"]
    rows = {row.th.text: int(row.td.text) for row in page.select("#live-sensitivity tbody tr")}
    assert rows["With flagged matches"] == rows["As analysed"] + 1
    assert "Was it <b>fun</b>?" in page.select_one("#live-questions").text
    assert "Hingston" in page.select_one("#references").text
    assert "Reason " not in page.text
    assert "Reason " in admin_client.get(f"{CONSOLE}/notes/").text

    script = Client(headers={"Authorization": f"Bearer {make_token(admin_user, 'laptop')}"})
    told = script.get("/api/v1/studies/live/results").json()["live"]["sources"]
    reported = unpacked(study, tmp_path)["live"]["sources"]
    again = lookalike.analyse(tmp_path / "package.zip")
    for name, row in told.items():
        for key in "verdict", "low", "difference_low":
            assert reported[name][key] == row[key]
            assert row[key] is None or again.loc[name, key] == pytest.approx(row[key])
    assert_valid(zipfile.ZipFile(tmp_path / "package.zip"), tmp_path)
    assert_reproduced(tmp_path)

    results = json.loads((tmp_path / "results.json").read_text())
    results["live"]["sources"]["human"]["low"] += 0.01
    (tmp_path / "results.json").write_text(json.dumps(results))
    assert all("partners, human, low" in done.stderr for done in reproductions(tmp_path))


def test_a_match_is_shared_only_if_everyone_in_it_agreed():
    study = live_study()
    yes, also, gone = (enrol(study, allows_sharing=True) for _ in range(3))
    no = enrol(study)
    shared = [add_match(study, yes, also), add_draw(study, "greedy-v1", (also, no))[0]]
    add_match(study, yes, no), add_match(study, yes, gone)
    erase(gone)
    tables = exported(study, for_sharing=True)
    for name in "matches", "seats", "partnerratings":
        assert {row["match"] for row in tables[name]} == {str(each.pk) for each in shared}
    assert str(no.pk) not in json.dumps(tables)
    assert len(exported(study)["partnerratings"]) == 7


def test_results_are_hidden_until_playing_closes(admin_client, admin_user):
    study = live_study()
    add_draw(study)
    script = Client(headers={"Authorization": f"Bearer {make_token(admin_user, 'laptop')}"})
    for page in "results", "exports", "notes":
        assert "hidden while playing is under way" in admin_client.get(f"{CONSOLE}/{page}/").text
    for route in "results", "package":
        assert "until playing closes" in script.get(f"/api/v1/studies/live/{route}").text
    admin_client.post(f"{CONSOLE}/results/look/")
    set_state(study, "play", "closed")
    set_state(study, "play", "open")
    page = computed(admin_client, f"{CONSOLE}/results/")
    assert "looked at 2 times before playing closed" in page.select_one("#methods").text
    assert "Playing was reopened" in page.select_one("#looks").text
    assert "Playing has not closed" in page.text


def test_scripts_are_never_called_human():
    study = live_study(("title:", "demo: true\ntitle:"))
    fill_live(study, 12, [0], simulated=True)
    found = current(study, JUDGMENTS)
    assert found["live"]["sources"]["human"]["label"] == "simulated stand-in"
    report = report_html(study)
    assert "that of the simulated stand-ins" in report
    assert "human partners" not in report and "with human" not in report


def test_the_size_is_planned_and_then_frozen(admin_client, monkeypatch, capsys):
    monkeypatch.setattr(planning, "STUDIES", 5)
    monkeypatch.setattr(power, "PEOPLE", (60,))
    monkeypatch.setattr(power, "ROUNDS", ())
    study = live_study(play=None)
    form = computed(admin_client, f"{CONSOLE}/power/").select(".fields input")
    asked = {field["name"]: field["value"] for field in form} | {"difference": -1.5}
    admin_client.get(f"{CONSOLE}/power/", asked)
    work()
    advice = "60 people with 2 rounds each end in “less-human” 100% of the time."
    assert advice in admin_client.get(f"{CONSOLE}/power/", asked).text
    set_state(study, "play", "open")
    assert advice in admin_client.get(f"{CONSOLE}/phases/play/frozen/").text

    call_command("power", "--live", "--rounds=2", "--difference=-1.5", "--studies=10")
    assert advice in capsys.readouterr().out
    with pytest.raises(CommandError, match="Add --live"):
        call_command("power", "--rounds=2")
