"""The live test in real browsers, from consent to the verdict and the export."""

from datetime import timedelta
from itertools import cycle

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from studies.findings.cached_results import current
from studies.findings.judgments import JUDGMENTS
from studies.models import Seat, Wait
from tests.support.live import live_study
from tests.support.pages import FEWER_PIXELS, consent, log_in, press
from tests.support.room import arrive, coin, serving
from tests.support.site import PASSWORD, USERNAME, wait_for
from tests.support.studies import exported, set_state, work

pytestmark = pytest.mark.chromium(FEWER_PIXELS)

SMALL = {"viewport": {"width": 640, "height": 560}}
# The longest delay, so that keys are in time beside the other tests.
STEP = "rounds: 2", "delay_ms: 1000"


@pytest.fixture
def address(transactional_db, monkeypatch):
    with serving(monkeypatch, countdown=10) as address:
        yield address


def wait(page):
    press(consent(page), "I am ready")
    return page


def steer(page, key):
    """Whether the match is over."""
    page.keyboard.press(key, delay=300)
    return page.locator("#leaving").is_visible()


def play_and_rate(*labelled):
    keys = cycle(("ArrowLeft", "ArrowUp", "ArrowRight"))
    wait_for(
        lambda: sum(steer(page, next(keys)) for page, _ in labelled) == len(labelled), every=0.1
    )
    for page, label in labelled:
        press(page, "Continue")
        page.get_by_label(label).check()
        page.get_by_label("Why?").fill("By how they moved.")
        page.reload()
        expect(page.get_by_label(label)).to_be_checked()
        press(page, "Continue")
        expect(page.get_by_text("Your completion code")).to_be_visible()


def test_matches_of_people_and_with_an_agent_reach_the_verdict_and_the_export(
    address, new_page, monkeypatch, django_user_model
):
    study = live_study(STEP)
    url = address + study.phases.get().get_absolute_url()

    coin(monkeypatch, together=True)
    one = wait(new_page(url, **SMALL))
    expect(one.locator("#count-waiting")).to_have_text("1")
    other = wait(new_page(url, **SMALL))
    play_and_rate((one, "Definitely a human"), (other, "Probably a human"))

    coin(monkeypatch, together=False)
    # The other person of this draw closes their tab at once.
    in_view = timezone.now() + timedelta(minutes=5)
    Wait.objects.create(participant=arrive(study).participant, seen_at=in_view)
    play_and_rate((wait(new_page(url, **SMALL)), "Probably a computer"))

    work()
    rated = Seat.objects.filter(rating__isnull=False)
    # No flag says that a browser's hashes differ from the replay's.
    assert [seat.match.flags for seat in rated] == [[]] * 3
    assert all(seat.score and seat.run.measures for seat in rated)
    assert all(len({*seat.run.log["others"][0], "0"}) > 1 for seat in rated)

    set_state(study, "play", "closed")
    tables = exported(study)
    assert sorted((r["source"], r["rating"], r["analysed"]) for r in tables["partnerratings"]) == [
        ("greedy-v1", "2", "true"),
        ("human", "4", "true"),
        ("human", "5", "true"),
    ]
    assert sorted(match["flags"] for match in tables["matches"]) == ["", "", "left"]

    django_user_model.objects.create_superuser(USERNAME, password=PASSWORD)
    researcher = log_in(new_page(f"{address}/console/studies/live/results/"))
    verdict = researcher.locator("#live-verdict")
    wait_for(lambda: work() or verdict.count())
    expect(verdict).to_contain_text("greedy-v1")
    sources = current(study, JUDGMENTS)["live"]["sources"]
    assert {name: each["n"] for name, each in sources.items()} == {"human": 2, "greedy-v1": 1}
