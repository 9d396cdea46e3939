"""A clip that cannot be had never holds its judge."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from jobs.models import Job
from replays.clips import CHECK_VIDEO
from replays.models import HUMAN
from studies.ethics.erasure import erase
from studies.models import Judgment, Showing
from tests.support.judges import answer, at_first_trial, on_show, streams_clips
from tests.support.pages import FEWER_PIXELS, press
from tests.support.studies import with_clips, work
from tests.support.waiting import wait_for

pytestmark = [
    streams_clips,
    pytest.mark.usefixtures("own_storage"),
    pytest.mark.chromium(FEWER_PIXELS),
]

VIDEOS = re.compile(r"video\.mp4")
GONE, UNPLAYABLE = "no longer available", "cannot be played"


@pytest.fixture
def page(server, new_page):
    """At a trial whose video has not got through yet."""

    def cut(page):
        page.route(VIDEOS, lambda route: route.abort())

    page = at_first_trial(new_page, server, with_clips(players=2), cut)
    # An agent's video would outlast the player's withdrawal.
    Showing.objects.update(member=on_show(page).member.clip_set.members.get(source=HUMAN))
    return page


def withdraw(showing):
    erase(showing.member.clip_set.round.participant)


def delete(showing):
    Path(showing.member.clip.file.path).unlink()


def expect_another_trial_than(page, showing):
    expect(page.get_by_text(GONE)).to_be_visible()
    assert on_show(page).member.clip != showing.member.clip
    answer(page)
    expect(page.get_by_text("Everything is saved")).to_be_visible()
    expect(page.get_by_text(GONE)).to_be_hidden()
    assert Judgment.objects.count() == 1
    assert "visit.key=" in page.url


@pytest.mark.parametrize("lose", [withdraw, delete])
def test_a_clip_that_is_gone_is_replaced(page, lose):
    showing = on_show(page)
    assert showing.member.clip
    lose(showing)
    page.unroute(VIDEOS)
    expect_another_trial_than(page, showing)


def test_a_damaged_clip_is_reported_and_replaced(page):
    showing = on_show(page)
    Path(showing.member.clip.file.path).write_bytes(bytes(showing.member.clip.size))
    page.unroute(VIDEOS)
    expect(page.get_by_text(UNPLAYABLE)).to_be_visible()
    assert Job.objects.filter(kind=CHECK_VIDEO).exists()
    work(leave=["render-clip"])
    expect_another_trial_than(page, showing)


def test_a_damaged_clip_that_is_made_again_between_two_asks_plays_on(page):
    showing, here = on_show(page), page.url
    Path(showing.member.clip.file.path).write_bytes(bytes(showing.member.clip.size))
    press(page, "Play")
    page.unroute(VIDEOS)
    expect(page.get_by_text(UNPLAYABLE)).to_be_visible()
    # The server would give another trial to a page that asked while the clip was lost.
    page.route(here, lambda route: route.abort())
    work()
    page.unroute(here)
    expect(page.get_by_text(UNPLAYABLE)).to_be_hidden(timeout=20_000)
    page.get_by_label("Unsure").check()
    page.get_by_label("Why?").fill("A reason.")
    press(page, "Continue")
    expect(page.get_by_text("Everything is saved")).to_be_visible()
    assert Judgment.objects.get().showing == showing


def test_an_answer_to_a_clip_that_was_withdrawn_is_explained(page):
    page.unroute(VIDEOS)
    page.wait_for_function("() => document.querySelector('video').readyState === 4")
    showing = on_show(page)
    assert showing.member.clip
    withdraw(showing)
    answer(page)
    expect_another_trial_than(page, showing)


def test_a_page_stops_asking_for_a_clip_that_only_its_browser_cannot_get(page):
    showing, asked = on_show(page), []
    page.clock.install()
    page.reload()
    page.on("requestfinished", lambda request: asked.append(request.url))
    page.route(VIDEOS, lambda route: route.fulfill(status=404))
    expect(page.get_by_text(UNPLAYABLE)).to_be_visible()

    def asks_no_more():
        before = len(asked)
        for _ in range(10):
            page.clock.fast_forward("00:05")
            page.wait_for_timeout(50)
        return len(asked) == before

    wait_for(asks_no_more, seconds=30, every=0.1)
    page.unroute(VIDEOS)
    page.get_by_role("link", name="Try again").click()
    answer(page)
    expect(page.get_by_text("Everything is saved")).to_be_visible()
    assert Judgment.objects.get().showing == showing
