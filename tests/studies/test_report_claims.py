"""Sentences of a report that a reviewer checks against its numbers."""

import re
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from django.contrib.auth.models import User
from django.template import Context, Template
from django.template.loader import render_to_string
from scipy.stats import norm

from analysis.figures.ranking import ranking
from analysis.intervals import Estimate, Part
from analysis.paths.measures import LABELS
from analysis.simulation import Size
from analysis.verdict import conclude
from analysis.wording import head_to_head, pair_sentences
from replays.games.scavenge import words
from replays.models import Clip, Run
from scavenge.challenges import CHALLENGES
from scavenge.goals import GOALS
from studies.findings import automatic_judge
from studies.findings.cached_results import current
from studies.findings.judgments import JUDGMENTS
from studies.findings.methods.clips import part_shown
from studies.findings.precision import precision_of
from studies.findings.report import outline
from studies.findings.review import REVIEW
from studies.findings.review.earlier_results import as_shown, earlier_results
from studies.findings.review.materials import materials_of
from studies.models import Judgment, Member, Participant, Study
from tests.support.runs import open_run
from tests.support.simulated import add_pairs, fill
from tests.support.studies import make_study

ROOT = Path(__file__).parents[2]
BY_SKILL = "- type: judge", "- {type: questionnaire, blocks: gaming}\n    - type: judge"


def plain(html):
    return " ".join(BeautifulSoup(str(html), "html.parser").text.split())


def page_of(study):
    parts = outline(study, current(study, JUDGMENTS), current(study, REVIEW))["parts"]
    return BeautifulSoup("".join(part.html for part in parts), "html.parser")


def test_a_contrast_of_strengths_comes_with_the_direct_record():
    record = {"n": 20, "wins": 8, "ties": 2, "losses": 10, "win_rate": 0.45}
    wins, row = {"a": {"b": record}, "b": {}, "c": {}}, {"a": "a", "b": "b", "difference": 0.61}
    assert head_to_head(row, wins, {}) == (
        " Head to head, a won 8 and b won 10 of their 20 pairs, with 2 tied (45% against 55%). "
        "Strengths rest on the pairs with all opponents, "
        "and here point the other way from that count."
    )
    assert "other way" not in head_to_head(row | {"difference": -0.61}, wins, {})
    assert "never met" in head_to_head(row | {"b": "c"}, wins, {})


def test_rounding_hides_no_side_of_a_line_and_a_certain_rank_has_no_bar():
    shown = Template('{% load figures %}{% interval -1.06 high "+.2f" %}')
    ends = [shown.render(Context({"high": high})).split()[-1] for high in (-0.003, 0.0004, 0.0)]
    assert ends == ["\N{MINUS SIGN}0.003", "+0.0004", "+0.00"]
    lapses = {"caught": 15, "clips": 16, "human_caught": 0, "human_clips": 16, "pass_withheld": 0}
    row = {"correct": 0.7, "n": 20, "low": 0.502, "high": 0.9, "reason": "", "lapses": lapses}
    _, evidence = pair_sentences("a", row | {"verdict": "less-human"}, 0.1, "the humans")
    assert "50.2% to 90%" in evidence and "With 1.2 pairs a clip" in evidence
    sure = {"rank": 1, "rank_low": 1, "rank_high": 1, "label": "a", "colour": "red"}
    assert ranking({"a": sure, "b": sure | {"rank_high": 2}}).data[0].x == (0, 1.6)


@pytest.mark.parametrize(("seen", "error"), [(0.12, 0.17), (0, 0.1), (0.04, 0.05)])
def test_the_size_that_would_decide_does_so_four_times_in_five(seen, error):
    reason = conclude("a", Estimate(seen, (Part(error**2, 10_000),)), 0.1, "", "judges").reason
    factor = float(re.search(r"about ([\d.]+) times", reason)[1])

    def power(times):
        se = error / times**0.5
        size = abs(np.random.default_rng(0).normal(seen, se, 50_000))
        return np.mean((size + 1.645 * se < 0.1) | (size > 1.96 * se))

    assert power(factor - 0.5) < 0.805 and power(factor) > 0.795


@pytest.mark.parametrize(("margin", "chance"), [(1, 0), (norm.isf(0.05) + norm.isf(0.25), 0.5)])
def test_a_perfect_agents_chance_to_pass(margin, chance):
    ends = {"difference_low": -1.96, "difference_high": 1.96, "label": "a", "is_control": False}
    ends |= {"difference_low_90": -norm.isf(0.05), "difference_high_90": norm.isf(0.05)}
    [row] = precision_of({"ratings": {"sources": {"a": ends}, "margin": margin}})
    assert row["chance_to_pass"] == pytest.approx(chance)


def test_the_calibration_that_the_report_quotes_is_the_manuals():
    manual = (ROOT / "docs/verdict.md").read_text("utf-8")
    rows = re.findall(
        r"^\| \d+ judges.*?\| ([\d.]+)% \| ([\d.]+)% \|",
        manual.partition("### Coverage and")[2].partition("Small studies")[0],
        re.M,
    )
    covered, passed = (sorted(map(float, column)) for column in zip(*rows, strict=True))
    quoted = (ROOT / "templates/report/parts/references.html").read_text("utf-8")
    for figure in f"In {8 * len(rows)} settings", f"least {covered[0]}%", f"most {passed[-1]}%":
        assert figure in quoted


def test_the_briefings_are_those_that_the_game_shows():
    script = "".join(path.read_text("utf-8") for path in ROOT.glob("static/js/game/**/words.js"))
    assert words.BRIEFINGS.keys() == GOALS.keys()
    briefed = (line for lines in words.BRIEFINGS.values() for line in lines)
    for line in (words.SCOUTING, *words.BRIEFED_RULES.values(), *briefed):
        assert f'"{line}"' in script
    of_one = re.sub(r"%\(\w+\)s", "1", script)
    assert all(singular in of_one for singular in words.SINGULARS.values())


@pytest.mark.django_db
def test_what_participants_saw_has_lookalikes_own_questions():
    steps = "trials: 1\n      attention_checks: 1\n    - {type: judge, id: two, trial: pair}"
    ticks = "consent:\n  ask_to_share: true\n  ask_to_reuse: true\n"
    study = make_study(("trials: 1", steps), ("consent:\n", ticks))
    context = {"study": study, "materials": materials_of(study)}
    text = plain(render_to_string("report/parts/materials.html", context))
    for said, times in {
        "How sure are you? Guessing · Not very": 1,
        "Why?": 2,
        "please choose [a number] here.": 1,
        "my data may be shared openly": 2,
        "may use my runs again": 1,
        "You have 5 seconds to collect supplies and family.": 1,
    }.items():
        assert text.count(said) == times, said
    notes = (ROOT / "templates/participant/trials/parts/notes.html").read_text()
    for said in "Noticed something?", "Type a note, then Enter", "the picture to show where.":
        assert said in text and said in notes


@pytest.mark.django_db
def test_a_small_ablation_is_told_with_its_confounds_and_its_thin_groups():
    agents = "[reference, greedy]", "[greedy+hands, greedy]"
    primary = "judge:\n", "judge:\n  margin: 0.9\n  primary_comparison: [greedy+hands, greedy]\n"
    study = make_study(agents, primary, BY_SKILL, play=None)
    fill(study, Size(30, 18, 18, 18), [0, -1])
    for at, judge in enumerate(Participant.objects.all()):
        judge.answers.create(step="questionnaire", question="gaming_skill", value=1 + 4 * (at < 15))
        # Experts see through it, and beginners do not.
        theirs = Judgment.objects.filter(showing__trial__judge=judge)
        if at < 15:
            theirs.filter(showing__member__source="greedy-v1+hands").update(rating=1)
    add_pairs(study, 5, correct=[0.5, 0.5])
    Run.objects.update(rules={"scouting_seconds": 10, "seconds": 60})
    Clip.objects.update(start_tick=300, end_tick=750)
    page = page_of(study)
    limits = plain(page.select_one("#limitations"))
    assert "than their names say: spare_seconds is 3 against 0.5." in limits
    assert "spare_seconds is 3 against 0.5." in plain(page.select_one("#primary"))
    for said in limits, plain(page.select_one("#methods")):
        assert "the first 15 s of the 60 s of play, and none of the 10 s of scouting" in said
        assert "No judge saw the last 45 s" in said
    assert "would almost never pass" in limits
    for part in "#methods", "#frozen", "#references", "#questions":
        assert "judges and clips" not in plain(page.select_one(part))
    assert "jackknives over judges and players" in page.select_one("#references").text
    assert "Lookalike refuses" not in page.text and page.select("#amendments, #looks")[1]

    [table] = current(study, REVIEW)["splits"][0]["tables"]
    beginners, experts = table["rows"][0]["cells"]
    assert (beginners["verdict"], beginners["no_pass"]) == (None, True)
    assert experts["verdict"] == "less-human" and beginners["n"] + experts["n"] == 180

    Clip.objects.update(start_tick=0, end_tick=2100)
    assert list(part_shown(study, study.design.pool)) == [
        "Clips began 0 s into the run, whose first 10 s were scouting, and lasted 70 s."
    ]


@pytest.mark.django_db
def test_a_group_with_few_pairs_gets_no_figure():
    study = make_study(("trials: 1", "trials: 1\n      id: pair\n      trial: pair"), BY_SKILL)
    fill(study, Size(0, 1, 4, 4), [0, 0])
    add_pairs(study, 15, correct=[0.9, 0.9])
    for at, judge in enumerate(Participant.objects.all()):
        judge.answers.create(step="questionnaire", question="gaming_skill", value=1 + 4 * (at < 5))
    many, few = map(plain, page_of(study).select("#splits tbody tr")[0].select("td"))
    assert many.endswith("20 pairs") and "[" in many and few == "too few10 pairs"


@pytest.mark.django_db
def test_earlier_results_are_listed_unless_hidden_or_another_teams():
    first, later = (
        make_study(("slug: small", f"slug: {slug}"), play=None) for slug in ("a1", "a2")
    )
    fill(first, Size(20, 8, 8, 8), [0, -1])
    fill(later, Size(20, 8, 8, 8), [-1.9, -1])
    Member.objects.update(run=Run.objects.first())
    later.reuses.create(earlier=first, slug=first.slug)
    first.phases.update(state="closed")
    there, here = (
        current(each, JUDGMENTS)["ratings"]["sources"]["reference-v1"]["difference"]
        for each in (first, later)
    )
    page = page_of(later)
    assert "“A small study” (a1)" in page.select_one("#earlier-results").text
    assert f"by {there:+.2f} there, and by {here:+.2f} here" in page.select_one("#limitations").text
    [warning] = page.select("#earlier-results .notice")
    assert "of reference-v1 do not overlap, and 1 of its 1 different runs" in warning.text
    assert "No link to a public pre-registration is given." in page.select_one("#frozen").text
    assert "gathered under version 1 of the design." in page.select_one("#amendments").text
    assert "withdrew0" in page.select_one("#flow").text
    make_study(("slug: small", "slug: a2"), ("pool:", "ethics: E-7\npool:"), play=None)
    assert "E-7" in page_of(Study.objects.get(slug="a2")).select_one("#amendments li").text
    assert not earlier_results(first)

    stored = earlier_results(later)

    def withheld():
        found = [*earlier_results(later), *as_shown(later, stored, {})]
        return [(each["withheld"], each["rows"]) for each in found]

    first.phases.update(state="open")
    assert withheld() == [("hidden", [])] * 2
    first.phases.update(state="closed")
    later.team.create(user=User.objects.create_user("analyst"), role="analyst")
    assert withheld() == [("team", [])] * 2


@pytest.mark.django_db
def test_the_classifiers_folds_do_not_follow_the_ids_of_a_studys_sets(monkeypatch):
    study = make_study()
    fill(study, Size(0, 1, 8, 8), [0, 0])
    for member in Member.objects.select_related("clip"):
        member.clip.run = open_run(CHALLENGES["houses"].setup(0, 1))
        member.clip.end_tick = 60 + member.pk
        member.clip.save()
    Run.objects.update(path=b"a path")
    monkeypatch.setattr(
        automatic_judge, "movement_on_show", lambda path, start, end: dict.fromkeys(LABELS, end)
    )
    players = automatic_judge._clips(study, "greedy-v1")["player"]
    assert list(players) == [f"p{number}" for number in range(8)] * 2
