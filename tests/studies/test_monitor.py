from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from console.monitor import sockets
from console.monitor.panels import panels
from jobs.models import Job
from studies.models import Participant, Recruit, Showing
from tests.support.sockets import connected
from tests.support.studies import Visitor, make_study, set_state, with_clips

pytestmark = pytest.mark.django_db

STUDY = "/console/studies/small/"
CONDITIONS = (
    ("play:\n", "play:\n  conditions: [told, untold]\n"),
    ("      text: Fetch things.\n", "      text: Fetch things.\n      only: [told]\n"),
)


def member(study, role):
    client = Client()
    client.user = User.objects.create_user(role)
    study.team.create(user=client.user, role=role)
    client.force_login(client.user)
    return client


def rows(html, label):
    table = BeautifulSoup(html, "html.parser").find("table", {"aria-label": label})
    return [" ".join(row.get_text(" ").split()) for row in table.select("tbody tr")]


def panel(study, name):
    return panels(study, timezone.now())[name]


def add(study, condition, position, **more):
    person = study.phases.get(kind="play").participants.create(
        version=study.version,
        browser=str(Participant.objects.count()),
        condition=condition,
        position=position,
        **more,
    )
    person.allocations.create(factor="condition", group=condition)
    return person


def test_each_is_counted_at_their_own_step_and_scripts_and_pilots_apart():
    study = make_study(*CONDITIONS)
    add(study, "told", 1, seen_at=timezone.now() - timedelta(minutes=16))
    add(study, "told", 0, turned_away="screened-out")
    add(study, "told", 3, finished_at=timezone.now(), flags=["speeding", "unwatched"])
    here = add(study, "untold", 1)
    script = add(study, "told", 0, simulated=True, flags=["speeding"])
    add(study, "told", 0, pilot=True, turned_away="slow-device")
    steps = panel(study, "steps")
    assert rows(steps, "Playing by step") == [
        "questionnaire 4 0 0 1",
        "instructions 2 0 1 0",
        "play 2 1 0 0",
        "debrief 1 0 0 0",
    ]
    assert rows(steps, "Playing by step; simulated")[0] == "questionnaire 1 1 0 0"
    assert rows(steps, "Playing by step; pilot")[0] == "questionnaire 1 0 0 1"
    assert [row[:-9] for row in rows(panel(study, "present"), "Here now")] == [
        f"{script} simulated Playing: questionnaire",
        f"{here} Playing: play",
    ]
    assert rows(panel(study, "balance"), "Conditions and groups") == [
        "play condition told 1",
        "play condition untold 1",
        "play simulated condition told 1",
    ]
    assert rows(panel(study, "flags"), "Flags") == [
        "speeding participants 1",
        "unwatched participants 1",
        "speeding simulated participants 1",
    ]


def test_flagged_runs_and_failed_checks_are_counted():
    study = make_study()
    person = Visitor(study, "play").reach_game().play(flags=["hidden"]).participant
    for name, passed in ("first", True), ("second", False):
        person.checks.create(kind="attention", step="questionnaire", name=name, passed=passed)
    assert rows(panel(study, "flags"), "Flags") == ["attention failed checks 1", "hidden runs 1"]


def test_more_participants_take_no_more_queries():
    study = make_study(*CONDITIONS)
    now, counts = timezone.now(), []
    # The first look also caches the counts.
    panels(study, now)
    for more in 1, 30:
        for _ in range(more):
            add(study, "told", 1)
        with CaptureQueriesContext(connection) as queries:
            panels(study, now)
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 20


def test_a_judge_is_tallied_but_no_source_or_rating_is_told_until_judging_closes():
    study = with_clips()
    analyst, judge = member(study, "analyst"), Visitor(study, "judge").consent()
    judge.rate(4, "It hesitated.")
    source, page = Showing.objects.get().member.source, f"participants/{judge.participant.pk}/"
    tally = rows(panel(study, "balance"), "Judgments by clip")
    assert [row for row in tally if not row.endswith(" 1 0 0")] == [f"{source} 1 1 1"]

    during = analyst.get(STUDY + page).text
    assert len(rows(during, "Trials")) == 1
    assert not [word for word in (source, "rated", "hesitated") if word in during]
    set_state(study, "judge", "closed")
    [after] = rows(analyst.get(STUDY + page).text, "Trials")
    assert after.endswith(f"{source} rated 4 It hesitated.")

    Participant.objects.filter(pk=judge.participant.pk).update(excluded_because="by hand: test")
    assert all(row.endswith(" 0 0") for row in rows(panel(study, "balance"), "Judgments by clip"))
    assert "excluded participants 1" in rows(panel(study, "flags"), "Flags")


def test_a_participants_page_keeps_their_secrets_and_is_logged_once():
    study = make_study()
    person = Visitor(study, "play").play_through().participant
    Recruit.objects.create(phase=person.phase, participant=person, name="recruit-51")
    owner, analyst = member(study, "owner"), member(study, "analyst")
    url = f"{STUDY}participants/{person.pk}/"
    for client in owner, analyst:
        page, listed = client.get(url).text, client.get(STUDY + "participants/").text
        assert rows(page, "Answers") == ["questionnaire gaming Yes"]
        assert rows(page, "Runs")[0].startswith("play 1 scored")
        assert str(person.secret) not in page
        assert person.browser not in page
        assert ("recruit-51" in page) == (client is owner)
        for action in "/exclusion/", "/erase/":
            assert (action in page) == (action in listed) == (client is owner)

    assert owner.post(url + "exclusion/", {"stay": "", "reason": "Asleep"}).url == url
    assert "Excluded: by hand: Asleep" in owner.get(url).text
    views = study.log.filter(action="viewed", detail=str(person))
    assert sorted(views.values_list("user__username", flat=True)) == ["analyst", "owner"]
    views.update(at=timezone.now() - timedelta(minutes=31))
    owner.get(url)
    assert views.count() == 3


@pytest.fixture
def live(transactional_db, monkeypatch):
    monkeypatch.setattr(sockets, "REST", 0)
    for feed in sockets.PanelFeed, sockets.KeyFeed:
        monkeypatch.setattr(feed, "seconds", 0.01)
    study = make_study()
    return study, member(study, "analyst"), Visitor(study, "play").reach_game()


async def test_only_what_changed_is_sent_and_it_stays_text(live):
    study, analyst, _ = live
    async with connected(STUDY + "monitor/", analyst.cookies) as line:
        assert (await line.hear()).keys() == panels(study, timezone.now()).keys()
        assert await line.receive_nothing(0.15)
        Job.objects.create(kind="k", key="1", group=study.group, state="failed", error="<b>")
        news = await line.hear()
    assert news.keys() == {"jobs"}
    assert rows(news["jobs"], "Jobs") == ["k failed <b>"]


@pytest.mark.parametrize(
    "change",
    [
        lambda client: client.user.memberships.update(role="coder"),
        lambda client: User.objects.update(password="another"),
        lambda client: client.logout(),
    ],
    ids=["role", "password", "logout"],
)
async def test_the_socket_closes_when_the_right_to_it_ends(live, change):
    _, analyst, _ = live
    async with connected(STUDY + "monitor/", analyst.cookies) as line:
        assert "steps" in await line.hear()
        change(analyst)
        assert await line.hear() == {"type": "websocket.close", "code": sockets.REFUSED}


async def test_keys_follow_the_player_until_the_run_is_erased(live):
    _, analyst, player = live
    first, *rest = player.batches()
    player.stream([first])
    async with connected(f"{STUDY}runs/{player.run.pk}/", analyst.cookies) as line:
        news = await line.hear()
        assert news == {"from": 0, "keys": first["keys"], "over": False}
        keys = news["keys"]
        player.stream(rest)
        while not news["over"]:
            news = await line.hear()
            assert news["from"] == len(keys)
            keys += news["keys"]
        assert keys == player.run.keys
        player.run.delete()
        assert (await line.hear())["code"] == sockets.REFUSED
