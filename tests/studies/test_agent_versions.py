import json

import pytest
from bs4 import BeautifulSoup
from django.contrib.auth.models import User
from django.utils import timezone

from analysis.simulation import Size
from scavenge.challenges import CHALLENGES
from studies.ethics.deletion import delete_study
from studies.ethics.erasure import erase
from studies.findings.agent_versions.choosing import agent_of, followed_by_default
from studies.findings.cached_results import current
from studies.findings.judgments import JUDGMENTS
from tests.support.console import computed
from tests.support.crowds import enrol
from tests.support.runs import open_run
from tests.support.simulated import fill
from tests.support.studies import make_study

URL = "/console/studies/second/versions/"


@pytest.mark.parametrize(
    ("source", "agent"),
    [
        ("mine-v12+hands:margin=3", "mine"),
        ("mine-v2-v1", "mine"),
        ("Mine_3", "mine"),
        ("minev1.2", "mine"),
        ("a2c-v1", "a2c"),
        ("v2", "v2"),
    ],
)
def test_versions_are_grouped_by_their_agents_name(source, agent):
    assert agent_of(source) == agent


def judged(slug, version, difference, *changes, challenge="houses"):
    agents = "agents: [reference, greedy]", f"recorded: [{version}, baseline]"
    study = make_study(("slug: small", f"slug: {slug}"), agents, *changes, play=None)
    fill(study, Size(judges=12, trials=4, clips=4, players=4), [difference, -1], [challenge])
    study.phases.filter(kind="judge").update(state="closed", opened_at=timezone.now())
    return study


@pytest.mark.django_db
def test_an_agent_that_a_later_study_adds_is_followed_at_first():
    first = make_study(("reference, greedy", "reference, greedy, greedy+hands"), play=None)
    later = make_study(("small\n", "later\n"), ("greedy]", "greedy, gain]"), play=None)
    assert followed_by_default(later, [first, later]) == ["greedy-v1", "greedy-v1+hands", "gain-v1"]


def rows_of(page):
    return [
        [" ".join(cell.text.split()) for cell in row(["th", "td"])]
        for row in page.select("tbody tr")
    ]


@pytest.mark.django_db
def test_each_version_stands_against_its_own_study_as_far_as_the_viewer_may_see(client):
    first = judged("first", "mine-v9", -1.5)
    second = judged(
        "second", "mine-v10", 0, ("judge:\n", "judge:\n  margin: 0.8\n"), challenge="hunt"
    )
    second.reuses.create(earlier=first, slug=first.slug)
    user = User.objects.create_user("analyst")
    client.force_login(user)
    second.team.create(user=user, role="analyst")
    membership = first.team.create(user=user, role="coder")

    def now(query=""):
        return BeautifulSoup(client.get(URL + query).text, "html.parser")

    # A coder may not know a study's sources. And the page does not wait for a worker.
    page = now()
    assert "mine-v9" not in str(page) and "/first/" not in str(page)
    assert page.select("#alone") and page.select("[data-job]") and not rows_of(page)

    membership.role = "analyst"
    membership.save()
    first.phases.filter(kind="judge").update(state="open")
    page = computed(client, URL)
    assert [row[2] for row in rows_of(page)] == ["mine-v10"]
    assert "hidden while judging" in page.text and not first.log.exists()
    assert not first.derived.exists()

    first.phases.filter(kind="judge").update(state="closed")
    page = computed(client, URL)
    for row, study, margin in zip(rows_of(page), (first, second), ("±0.5", "±0.8"), strict=True):
        own = current(study, JUDGMENTS)["ratings"]["sources"][row[2]]
        assert row[4] == f"{own['difference']:+.2f}".replace("-", "\N{MINUS SIGN}")
        assert (row[7], row[8].split()[0]) == (margin, own["verdict"])
        assert [entry.detail for entry in study.log.filter(action="viewed")] == ["results"]
    shapes = json.loads(page.select_one("[data-figure]")["data-figure"])["layout"]["shapes"]
    assert [shape["x1"] for shape in shapes[-2:]] == [0.5, 0.8]
    assert len({each["fill"] for each in page.select("tbody circle")}) == 2
    caveats = page.select_one("#caveats").text
    assert "not independent: 4 of their 4 players" in caveats
    assert "±0.5 in first; ±0.8 in second" in caveats
    assert "houses in first; hunt in second" in caveats and "scale" not in caveats

    page = now("?source=baseline&source=<b>nobody")
    assert [row[2] for row in rows_of(page)] == ["baseline"] * 2
    assert "baseline played elsewhere" in page.text and "nobody" not in page.text
    assert "Tick the sources" in now("?follow").text

    # Nothing that was computed with a withdrawn run stays on the page.
    [player] = enrol(first, "play", 1, simulated=False)
    run = open_run(CHALLENGES["houses"].setup(0, 1))
    round = player.rounds.create(number=1, purpose="scored", run=run)
    for study in first, second:
        study.sets.filter(members__player="p0").update(round=round)
    erase(player)
    assert not rows_of(now())

    delete_study(first)
    page = now()
    assert page.select("#alone") and "mine-v9" not in str(page)
