"""What is stored of a match, whatever happens in it, and the pages that follow."""

import io
import re
import zipfile
from datetime import timedelta

import pytest
from django.utils import timezone

from replays.models import Run
from studies.ethics.erasure import erase
from studies.live import draw
from studies.live.checking import check_match, score_without_runs
from studies.live.storing import look, void_orphans
from studies.models import Match, PartnerRating
from tests.support.live import live_study
from tests.support.room import FINE, KEYS, arrive, coin, keep, meet, turn_of, wait
from tests.support.studies import work

pytestmark = pytest.mark.django_db

ONE_ROUND = "rounds: 2", "rounds: 1"
NO_WAIT = "seconds: 5", "seconds: 5\n      wait_seconds: 1"
SHOW_RESULTS = "text: Well played.", "text: Well played.\n      show_results: true"


def pair(monkeypatch, study, together=True):
    """Two visitors, and the first one's match."""
    coin(monkeypatch, together)
    one, other = arrive(study), arrive(study)
    meet(one.participant, other.participant)
    return one, other, one.participant.seats.get().match


def hashes_of(match):
    step = match.phase.design.live
    hashes = step.adapter.seated(draw.blank_run(match, step, 0), KEYS).hashes
    return {30 * second: each for second, each in enumerate(hashes, 1)}


def lose_its_host(match):
    Match.objects.filter(pk=match.pk).update(heartbeat_at=timezone.now() - timedelta(minutes=1))


def test_each_seat_gets_a_checked_run_and_a_browser_that_showed_another_game_is_flagged(
    monkeypatch,
):
    *_, match = pair(monkeypatch, live_study())
    seen = hashes_of(match)
    assert keep(match, "playing", ticks=60) == []
    assert [seat.run.keys for seat in match.seats.all()] == [each[:60] for each in KEYS]
    conduct = FINE._replace(hashes=seen), FINE._replace(hashes=seen | {90: 1})
    # The referee repeats an end whose commit it did not hear of.
    assert keep(match, conduct=conduct) == keep(match, conduct=conduct) == []
    work()

    match.refresh_from_db()
    right, wrong = match.seats.all()
    assert (match.state, match.flags) == ("over", ["unverified"])
    assert (right.flags, right.run.flags, wrong.flags) == ([], [], ["unverified"])
    assert (right.run.keys, right.run.log) == (KEYS[0], {"others": [KEYS[1]]})
    assert (right.run.state, right.run.hashes) == ("checked", list(seen.values()))
    assert right.score == wrong.score == right.run.score is not None
    assert look(match.pk) == ("over", KEYS)


def test_an_agents_failure_is_kept_for_the_researcher_and_costs_its_partner_nothing(monkeypatch):
    person, _, match = pair(monkeypatch, live_study(ONE_ROUND), together=False)
    failed = FINE._replace(flags=frozenset({"left"}), problem="ZeroDivisionError", late_ticks=99)
    keep(match, conduct=[FINE if seat.participant else failed for seat in match.seats.all()])
    work()
    agent, own = match.seats.get(participant=None), person.participant.seats.get()
    assert (agent.problem, agent.flags, agent.late_ticks) == ("ZeroDivisionError", ["left"], 99)
    assert (own.flags, own.run.flags, own.run.log["partner"]) == ([], [], "greedy-v1")
    assert own.score
    assert not Match.objects.in_verdict().exists()
    assert "completion code" in person.reload().submit(rating=2, reason="It stopped.").text


def test_a_lost_host_voids_its_match_which_is_replaced_once(monkeypatch):
    one, other, match = pair(monkeypatch, live_study(ONE_ROUND, NO_WAIT))
    keep(match, "playing", ticks=60)
    assert look(match.pk).state == "playing"
    assert turn_of(one)["match"]
    lose_its_host(match)
    void_orphans(timezone.now())
    assert keep(match) is None
    work()
    assert [(seat.run.keys, seat.run.flags, seat.score) for seat in match.seats.all()] == [
        (each[:60], ["reloaded"], None) for each in KEYS
    ]
    assert all("Here is a new one" in each.reload().text for each in (one, other))

    # Lost before its first key, and found so by a page's socket, or by the page.
    [second], [third] = wait(one.participant, 1), wait(other.participant, 1)
    assert one.participant.seats.last().replacement
    lose_its_host(second), lose_its_host(third)
    assert look(second.pk).state == "void"
    assert one.reload().page == other.reload().page == "debrief"
    work()
    assert set(Run.objects.values_list("state", flat=True)) == {"checked"}


def test_someone_whose_partner_withdraws_plays_on_rates_and_keeps_their_score(monkeypatch):
    study = live_study(ONE_ROUND)
    stays, goes, match = pair(monkeypatch, study)
    before, theirs = turn_of(stays), goes.participant.seats.get().number
    erase(goes.participant)
    assert turn_of(stays) == before
    assert keep(match) == [theirs]
    score_without_runs(match, study.design.live, KEYS)
    check_match(match.pk)
    assert not Run.objects.exists()
    assert stays.reload().submit(rating=4, reason="They left.").page == "debrief"
    assert stays.participant.seats.get().score


def test_rounds_of_playing_and_rating_lead_to_a_tally(monkeypatch):
    asked = "seconds: 5", "seconds: 5\n      questions: [{id: fun, type: text, text: 'Fun?'}]"
    person, _, match = pair(monkeypatch, live_study(asked, NO_WAIT, SHOW_RESULTS))
    answers = {"reason": "It waited.", "q-fun": "Yes"}
    assert person.reload().submit(rating=5, **answers).page == "live"
    keep(match)
    assert person.submit().page == "partner"
    assert person.submit(rating=5).soup.select(".errorlist")
    sent = person.hidden_fields | answers
    assert "Round 2 of 2" in person.send(sent | {"rating": 5}).text
    keep(*wait(person.participant, 1))
    # From an old tab.
    assert person.send(sent | {"rating": 1}).page == "partner"
    assert "not a test" not in person.text
    assert "right about 1 of the 2 partners" in person.submit(rating=4, **answers).text
    stored = PartnerRating.objects.order_by("pk").values_list("rating", "reason", "answers")
    assert list(stored) == [(rating, "It waited.", {"fun": "Yes"}) for rating in (5, 4)]


def test_a_demo_tells_someone_alone_that_it_is_no_test(monkeypatch):
    study = live_study(NO_WAIT, ("consent:", "demo: true\nconsent:"))
    drawn, *_ = pair(monkeypatch, study, together=False)
    alone = arrive(study)
    [match] = wait(alone.participant, 1)
    assert [turn_of(each)["match"]["is_no_test"] for each in (drawn, alone)] == [False, True]
    keep(match)
    assert "This is not a test" in alone.reload().text


class Rigged:
    """The same level, seed and seats in every draw."""

    random, shuffle = staticmethod(lambda: 0.5), staticmethod(lambda players: None)
    randint = staticmethod(lambda low, high: 7)


def test_nothing_that_a_browser_gets_tells_its_kind_of_partner_or_that_they_left(monkeypatch):
    monkeypatch.setattr(draw, "chance", Rigged)
    study = live_study()

    def received(together, partner):
        coin(monkeypatch, together)
        other, person = arrive(study), arrive(study)
        meet(other.participant, person.participant)
        match, participant = person.participant.seats.get().match, person.participant
        pages = [person.reload().response]
        keep(match, conduct=(FINE, partner))
        work()
        pages += [person.reload().response, person.submit(rating=3, reason="Hm.").response]
        pages.append(person.client.get(f"/my/{participant.secret}/"))
        download = person.client.get(f"/my/{participant.secret}/data.zip")
        with zipfile.ZipFile(io.BytesIO(download.getvalue())) as files:
            own_data = b"".join(map(files.read, files.namelist()))
        assert not re.search(rb"greedy|lag_ticks|partner_source|randomised", own_data)
        # Their own random names and tokens, and the time.
        own = rf'{participant.pk}|{participant.secret}|{participant}|="\w{{64}}"|Expires: .*? GMT'
        texts = (f"{page.serialize_headers()} {[*page.cookies]} {page.text}" for page in pages)
        return re.sub(own, "", "".join(texts)).split(",")

    usual, left = received(True, FINE), FINE._replace(flags=frozenset({"left"}), problem="Oops")
    assert re.search('"match": {"socket".*Who was your partner.*Round 2', "".join(usual), re.S)
    assert received(False, FINE) == usual
    assert received(False, left) == usual
    assert received(True, left) == usual


@pytest.mark.parametrize(("fps", "flags"), [(27, ["slow"]), (28, []), (None, [])])
def test_a_slow_device_flags_its_seat_its_run_and_its_match(monkeypatch, fps, flags):
    *_, match = pair(monkeypatch, live_study())
    keep(match, conduct=(FINE._replace(fps=fps), FINE))
    work()
    seats = match.seats.order_by("number").values_list("flags", "run__flags", "match__flags")
    assert list(seats) == [(flags, flags, flags), ([], [], flags)]


@pytest.mark.parametrize(("limit", "said"), [(10, "10 seconds"), (120, "2 minutes")])
def test_the_longest_wait_is_told_exactly(limit, said):
    study = live_study(("seconds: 5", f"seconds: 5\n      wait_seconds: {limit}"))
    assert f"for at most {said}." in arrive(study).reload().soup.text
