"""What a paper's reviewer asks for."""

import json
import re
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.db.models import Avg, Count
from django.template.loader import render_to_string
from django.utils import timezone

from analysis.simulation import Size
from jobs.models import Job
from scavenge.challenges import CHALLENGES
from studies.counted import analysed_judgments
from studies.design.parsing import parse_design
from studies.export.report import report_data
from studies.export.results import headline_figures
from studies.export.scope import Scope
from studies.findings import cached_results
from studies.findings.cached_results import current
from studies.findings.covered import Covered
from studies.findings.judgments import JUDGMENTS
from studies.findings.report import outline
from studies.findings.review import REVIEW, review_of
from studies.findings.review.amendments import changes
from studies.findings.review.blinding import audit_record
from studies.findings.review.cohorts import cohorts_of
from studies.findings.review.participants import participant_tables
from studies.models import Judgment, Member, Participant, Round, Study, Trial
from studies.versions import store_design
from tests.support.console import computed
from tests.support.reviewed import BEGAN, TEXT, add_players, freeze_judging, reviewed_study
from tests.support.runs import open_run
from tests.support.simulated import add_pairs, fill
from tests.support.studies import edited, make_study

pytestmark = pytest.mark.django_db

RESULTS = "/console/studies/small/results/"


def rows(page, selector):
    return [
        [" ".join(cell.get_text(" ").split()) for cell in row.select("th, td")]
        for row in page.select(f"{selector} tr")
    ]


def numbers_in(cell):
    return [*map(float, re.findall(r"[-+][\d.]+", cell.replace("\N{MINUS SIGN}", "-")))]


def counts(table, name):
    [question] = (each for each in table["questions"] if each["id"] == name)
    return {group["answer"]: group["n"] or group["bound"] for group in question["groups"]}


def tables_of(study):
    covered = Covered.whole(study)
    return participant_tables(covered, list(cohorts_of(covered, "judge")))


def page_of(study):
    parts = outline(study, current(study, JUDGMENTS), review_of(Covered.whole(study)))["parts"]
    return BeautifulSoup("".join(part.html for part in parts), "html.parser")


def test_the_results_page_answers_a_reviewer(admin_client):
    study, judges = reviewed_study()
    study.log.create(action="looked-early", detail="the console", at=judges[9].finished_at)
    amended = edited(("amount: 1.5", "amount: 2.5"), ("PAYME7\n", "PAYME8\n"), text=TEXT)
    store_design(parse_design(f"{amended}ethics: REC 12\n".encode()))
    Participant.objects.filter(pk=judges[0].pk).update(version=study.versions.get(number=2))
    page = computed(admin_client, RESULTS)
    assert page.select_one(".card h2").text == "The verdict"
    assert all(page.select_one(link["href"]) for link in page.select('a[href^="#"]'))
    assert "secret" not in page.text and "PAYME" not in page.text

    described = rows(page, "#participants")
    assert ["Man / Non-binary / Another / I would rather not say", "16", "44%"] in described
    assert ["25 or more", "22", "61%"] in described and [
        "R&D_50%",
        "< 5",
        "\N{EN DASH}",
    ] in described
    assert ["Mean 27.8, SD 9.99"] in described

    collection = {name: judging for name, _, judging in rows(page, "#collection")}
    assert collection["Dates of the data (UTC)"] == "2 March 2026 to 3 March 2026"
    assert (collection["Planned size"], collection["Reached and analysed"]) == ("40", "36 people")
    assert collection["Median duration"].startswith("9.5 min (quartiles 7.8 to 11.2")
    assert collection["Pay"].startswith("2.50 GBP and a mean bonus of 0.50 GBP. Some began when")
    assert collection["An hour, at the median"] == f"{3 * 60 / 9.5:.2f} GBP"

    assert [row[1][:33] for row in rows(page, "#sources tbody")[::2]] == [
        "The baseline: runs by 12 players.",
        "Plans each trip for weight per se",
    ]
    assert "REC 12" in page.select_one("#ethics").text
    assert study.phases.get(kind="judge").registration["sha256"] in page.select_one("#frozen").text
    first, second = rows(page, "#amendments tbody")
    assert (first[-1], second[-1]) == ("35", "1")
    assert "Judging, pay, amount: from 1.5 to 2.5." in second[2]
    assert "Recruitment settings" in second[2]
    assert rows(page, "#looks tbody") == [["2 March 2026, 18:07 UTC", "The console", "10"]]
    cited = page.select_one("#references").text
    assert "Schuirmann" in cited and "Satterthwaite" in cited
    assert not any(name in cited for name in ("Davidson", "Bradley", "Kaplan", "Cronbach"))

    [by_skill] = page.select("#splits table")
    assert rows(by_skill, "thead")[0][1:] == [
        "A beginner / Below average (10 judges)",
        "Average (14 judges)",
        "Above average / An expert (12 judges)",
    ]
    chosen = computed(admin_client, RESULTS + "?by=questionnaire/age")
    assert rows(chosen, "#splits thead")[0][1:] == [
        "Under 25 (14 judges)",
        "25 or more (22 judges)",
    ]
    assert "Exploratory" in chosen.select_one("#splits caption").text


def test_the_package_has_the_same_and_one_for_sharing_only_its_own():
    study, judges = reviewed_study()
    for rating in range(1, 6):
        Judgment.objects.filter(rating=rating).update(answers={"skill": rating})
    judges[0].answers.filter(question="age").update(value=1e308)
    Participant.objects.filter(pk=judges[-1].pk).update(allows_sharing=False)
    scope = Scope(study)
    headlines = headline_figures(scope)
    whole = report_data(scope, headlines)
    # A question that is answered as the main one is must get the verdict's intervals.
    for row in whole["questions"][0]["rows"]:
        main = headlines["ratings"][row["source"]]
        for figure in "mean", "difference", "difference_low", "difference_high":
            assert row[figure] == pytest.approx(main[figure])
    shared = report_data(Scope(study, for_sharing=True), headlines)
    assert (whole["questions"][0]["answers"], shared["questions"][0]["answers"]) == (324, 315)
    # The one who declined is the only one of their gender, and the oldest.
    assert whole["participants"][0] == shared["participants"][0] | {"withheld": 1}
    assert counts(whole["participants"][0], "gender") == {"Woman": 20, "Man": 15}
    assert whole["participants"][0]["questions"][1]["mean"] < 30
    assert "PAYME" not in json.dumps([whole, shared], allow_nan=False)


def test_scripts_are_apart_from_people_and_a_pilot_from_the_study():
    study = make_study(("slug: small", "slug: small\ndemo: true"))
    add_players(study, ["Yes"] * 4)
    add_players(study, ["No"] * 6, simulated=True)
    add_players(study, ["Yes"] * 5 + ["No"] * 6, pilot=True)
    study.log.create(action="looked-early", at=BEGAN)
    people, scripts = tables_of(study)
    assert (people["n"], people["questions"]) == (4, [])
    assert scripts["simulated"] and counts(scripts, "gaming") == {"No": 6}
    page = page_of(study)
    assert "Scripts that stood in for players" in page.select_one("#participants caption").text
    assert ["Reached and analysed", "4 people and 6 scripts", "0 people"] in rows(
        page, "#collection"
    )
    pilot = page_of(study.as_pilot())
    assert ["No", "6", "55%"] in rows(pilot, "#participants")
    assert not pilot.select("#frozen, #amendments, #looks, #references")
    assert "looked at" not in pilot.text


def test_reused_players_are_described_by_their_own_studys_table():
    earlier = make_study(("consent:\n", "ethics: REC 1\nconsent:\n  ask_to_reuse: true\n"))
    players = add_players(earlier, ["Yes"] * 5 + ["No"] * 6, allows_reuse=True)
    later = make_study(("slug: small", "slug: later"))
    fill(later, Size(0, 1, 1, 1), [0, 0])
    run = later.sets.get().members.first().run
    later.sets.update(round=Round.objects.create(participant=players[0], number=1, run=run))
    [table] = tables_of(later)
    assert table == tables_of(earlier)[0] | {"reused": {"title": "A small study", "players": 1}}
    assert "whose ethics reference is REC 1" in page_of(later).select_one("#ethics").text


def test_a_study_of_pairs_alone_is_split_too():
    study = make_study(
        ("trials: 1", "trials: 1\n      id: pair\n      trial: pair"),
        ("- type: judge", "- {type: questionnaire, blocks: gaming}\n    - type: judge"),
    )
    fill(study, Size(0, 1, 8, 8), [0, 0])
    add_pairs(study, 12, correct=[0.5, 0.9])
    for at, judge in enumerate(Participant.objects.all()):
        judge.answers.create(step="questionnaire", question="gaming_skill", value=1 + 4 * (at < 5))
    found = review_of(Covered.whole(study))
    [table] = found["splits"][0]["tables"]
    assert table["groups"] == [
        {"answer": "A beginner", "judges": 7},
        {"answer": "An expert", "judges": 5},
    ]
    assert [row["a"] for row in table["rows"]] == ["reference-v1", "greedy-v1"]
    assert all(cell["difference"] < -0.25 for cell in table["rows"][1]["cells"])
    assert [(row["label"], row["n"], row["mean"]) for row in found["questions"][0]["rows"]] == [
        ("human vs reference-v1", 48, 3),
        ("human vs greedy-v1", 48, 3),
    ]


def test_the_audit_is_kept_as_it_stood():
    study = make_study()
    fill(study, Size(0, 1, 5, 5), [0, 0])
    frozen = freeze_judging(study)
    study.sets.filter(pk=study.sets.first().pk).update(dropped_because="withdrawn")
    audit = audit_record(study)
    assert audit["at_opening"] == {"warnings": [], "compared": ["length", "level"]}
    assert audit["new"][0].startswith("Only 4 players") and audit["clips_lost"] == 3

    del frozen["audit"]
    frozen["waived"] = ["Quota: None.", "Blinding audit: The level differs."]
    study.phases.filter(kind="judge").update(registration=frozen)
    of_an_earlier_release = audit_record(study)
    assert of_an_earlier_release["at_opening"]["compared"] is None
    assert of_an_earlier_release["gone"] == ["The level differs."]


def test_an_amendment_quotes_the_words_that_changed():
    sheet = "We store your keys and answers on a server of our own, which nobody else can read, for"
    old, new = (
        parse_design(edited(("We store your keys and answers.", text), *more).encode())
        for text, *more in ([f"{sheet} a year"], [f"{sheet} ten years", ("Well played", "Thanks")])
    )
    assert changes(Study.objects.create(slug="small"), old, new) == [
        "Consent, text: “a year” became “ten years”.",
        "Playing, step “debrief”, text: from “Well played.” to “Thanks.”.",
    ]


def test_in_a_large_study_two_results_do_not_keep_the_page_waiting_for_each_other(monkeypatch):
    monkeypatch.setattr(cached_results, "CHECKED_BY_PAGES_UP_TO", -1)
    study, wanted = make_study(), {JUDGMENTS: {}, REVIEW: {}}

    def waiting(*ages):
        for kind, age in zip(wanted, ages, strict=True):
            study.derived.filter(kind=kind).update(made_at=timezone.now() - timedelta(seconds=age))
        Job.objects.all().delete()
        return [bool(each.job) for each in cached_results.ask_together(study, wanted)]

    assert waiting(0, 0) == [True, True]
    assert waiting(60, 1) == [False, False]
    assert waiting(60, 30) == [True, True]
    assert waiting(3600, 1) == [True, False]


def test_the_ratings_are_given_by_level_without_excluded_judges():
    primary = "  primary_comparison: [human, reference-v1]\n"
    study, judges = reviewed_study(("  quota: 40\n", f"  quota: 40\n{primary}"))
    assert review_of(Covered.whole(study))["levels"] is None

    first, second = Member.objects.first().run, open_run(CHALLENGES["houses"].setup(1, 1))
    Member.objects.filter(clip_set__in=list(study.sets.all()[:2])).update(run=second)
    Participant.objects.filter(pk=judges[0].pk).update(excluded_because="speeding")
    page = page_of(study)
    means, differences = (rows(table, "tbody") for table in page.select("#levels table"))
    assert rows(page, "#levels thead")[1][1:] == [
        "human \N{MINUS SIGN} reference-v1 primary",
        "greedy-v1 \N{MINUS SIGN} human",
    ]
    true = []
    for run, sets in (first, "10"), (second, "2"):
        on_it = analysed_judgments(study).filter(showing__member__run=run)
        human, agent = (
            on_it.filter(showing__member__source=name).aggregate(mean=Avg("rating"), n=Count("pk"))
            for name in ("human", "reference-v1")
        )
        cells = [f"{each['mean']:.2f} ({each['n']})" for each in (human, agent)]
        assert [run.level.name, sets, *cells] in [row[:4] for row in means]
        [shown] = (row[1] for row in differences if row[0] == run.level.name)
        true.append(human["mean"] - agent["mean"])
        assert numbers_in(shown)[0] == pytest.approx(true[-1], abs=0.0051)
        # Two clips of a source are too few for an interval.
        assert ("[" in shown) == (run == first)
    # With two levels, leaving one out leaves the other.
    *_, above, without_one = (row[1] for row in differences)
    assert above == f"{sum(each > 0 for each in true)} of 2"
    assert numbers_in(without_one) == pytest.approx(sorted(true), abs=0.0051)
    assert review_of(Covered.whole(study)._replace(for_sharing=True))["levels"] is None


def test_the_ratings_are_given_by_clip_without_each_player_and_at_equal_score():
    primary = "  primary_comparison: [greedy-v1, reference-v1]\n"
    study, _ = reviewed_study(("  quota: 40\n", f"  quota: 40\n{primary}"))
    for at, member in enumerate(Member.objects.order_by("pk")):
        member.run = open_run(CHALLENGES["houses"].setup(0, 1))
        member.run.score = {"collection": at * 7 % 10 / 10}
        member.run.save()
        member.save()
    page = page_of(study)

    def means(judgments):
        return dict(judgments.values_list("showing__member__source").annotate(Avg("rating")))

    analysed = analysed_judgments(study)
    sets = [each.clip_set for each in Member.objects.filter(source="human").order_by("pk")]
    clips = rows(page, "#clips tbody")
    last = means(analysed.filter(showing__member__clip_set=sets[-1]))
    assert (len(clips), clips[-1][2], clips[-1][3][:4]) == (12, "12", f"{last['human']:.2f}")
    without = (means(analysed.exclude(showing__member__clip_set=each)) for each in sets)
    true = sorted(each["greedy-v1"] - each["reference-v1"] for each in without)
    _, above, shown = rows(page, "#players tbody")[0]
    assert above == "0 of 12"
    assert numbers_in(shown) == pytest.approx([true[0], true[-1]], abs=0.0051)

    header, *_, between_agents = rows(page, "#sensitivity")
    assert header[-1] == "At equal score" and between_agents[-1] != between_agents[1]
    assert numbers_in(between_agents[-1])[0] == pytest.approx(-true[6], abs=0.2)
    said = page.select_one("#primary-audit").text
    scores = {
        (each.clip_set_id, each.source): each.run.score["collection"]
        for each in Member.objects.all()
    }
    above = sum(scores[each.pk, "greedy-v1"] > scores[each.pk, "reference-v1"] for each in sets)
    assert f"Of the 12 matched sets, greedy-v1 scored higher in {above} and lower in" in said
    assert numbers_in(said.partition("mean rating is")[2])[0] == -numbers_in(between_agents[-1])[0]
    assert "greedy-v1 \N{MINUS SIGN} reference-v1 is \N{MINUS SIGN}" in (
        page.select_one("#ordinal-primary").text
    )
    assert review_of(Covered.whole(study)._replace(for_sharing=True))["sets"] is None


def test_two_agents_of_the_primary_comparison_are_compared_on_the_other_questions():
    primary = "  primary_comparison: [greedy-v1, reference-v1]\n"
    study, _ = reviewed_study(("  quota: 40\n", f"  quota: 40\n{primary}"))
    skill, odd, _ = review_of(Covered.whole(study))["questions"]
    means = {row["source"]: row["mean"] for row in skill["rows"]}
    found = skill["primary"]
    assert found["difference"] == pytest.approx(means["greedy-v1"] - means["reference-v1"])
    assert found["low"] < found["difference"] < found["high"] and odd["primary"] is None
    said = f"greedy-v1 \N{MINUS SIGN} reference-v1 is \N{MINUS SIGN}{-found['difference']:.2f} (95%"
    assert said in page_of(study).select_one("#questions").text


def test_an_interval_of_ratings_is_cut_where_the_scale_ends():
    table = {"rows": [{"cells": [{"difference": -3.0, "low": -4.3, "high": -1.7}]}]}
    for evidence, low in ("ratings", "4.00"), ("strengths", "4.30"):
        context = table | {"evidence": evidence, "review": {"scale_range": 4}}
        assert f"[\N{MINUS SIGN}{low}," in render_to_string("report/comparisons.html", context)


def test_the_differences_are_given_with_excluded_judges_and_by_halves():
    study, judges = reviewed_study()
    before = current(study, JUDGMENTS)["ratings"]["sources"]["reference-v1"]
    Participant.objects.filter(pk__in=[each.pk for each in judges[:4]]).update(
        excluded_because="speeding"
    )
    # Each judge's nine trials, in an order that mixes the sources.
    trials = list(Trial.objects.order_by("judge", "pk"))
    for at, trial in enumerate(trials):
        trial.answered_at = BEGAN + timedelta(minutes=at % 9)
    Trial.objects.bulk_update(trials, ["answered_at"])
    after = current(study, JUDGMENTS)["ratings"]["sources"]["reference-v1"]

    table = review_of(Covered.whole(study))["sensitivity"]
    assert table["columns"][:2] == ["As analysed", "With the 4 judges left out"]
    analysed, everyones, first, _ = table["rows"][0]["cells"]
    assert before["difference"] != after["difference"]
    for cell, verdict in (analysed, after), (everyones, before):
        expected = verdict["difference"], verdict["difference_low"]
        assert (cell["difference"], cell["low"]) == pytest.approx(expected)
    early = analysed_judgments(study).filter(showing__trial__answered_at__minute__lt=4)
    means = dict(early.values_list("showing__member__source").annotate(Avg("rating")))
    assert first["difference"] == pytest.approx(means["reference-v1"] - means["human"])
    assert rows(page_of(study), "#sensitivity")[1][0] == "reference-v1 \N{MINUS SIGN} human"
    assert not review_of(Covered.whole(study)._replace(for_sharing=True))["sensitivity"]
