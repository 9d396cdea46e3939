"""A study on Prolific from nothing to its last bonus, by clicking, with the stand-in on a port."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from jobs import runner
from jobs.models import Job
from studies.models import Payment
from studies.recruiting.prolific.polling import poll_those_due
from tests.support.pages import FEWER_PIXELS, consent, log_in, press
from tests.support.prolific.stand_in import StandIn
from tests.support.studies import lend_videos

pytestmark = [
    pytest.mark.chromium(FEWER_PIXELS),
    pytest.mark.usefixtures("own_storage"),
    pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume"),
]

# It names no recruiter, code or pay.
STUDY = b"""\
slug: small
title: Small
consent: {text: We store your answers.}
pool: {humans: false, challenges: [houses], sets: 1, agents: [reference, greedy], seconds: 1}
judge:
  quota: 2
  try_the_game: false
  steps: [{type: judge, trials: 1}, {type: debrief, text: No clip was human.}]
"""
BACK = "https://app.prolific.com/submissions/complete?cc="


@pytest.fixture
def prolific(settings):
    with (stand_in := StandIn()).serving() as settings.PROLIFIC_API:
        yield stand_in


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def minutes_pass(prolific):
    """Prolific does what it has accepted, and a worker what has become due."""
    prolific.settle()
    Payment.objects.update(due_at=timezone.now())
    for job in Job.objects.filter(state="waiting"):
        runner.run(job.pk)
    poll_those_due(timezone.now() + timedelta(minutes=10))


def create(owner):
    follow(owner, "New study")
    owner.get_by_label("Title").fill("Small")
    file = {"name": "study.yaml", "mimeType": "text/yaml", "buffer": STUDY}
    owner.get_by_label("Or import a study file").set_input_files(file)
    press(owner, "Create study")
    follow(owner, "Running")
    lend_videos()


def connect(owner, prolific):
    follow(owner, "Launch on Prolific")
    press(owner, "Recruit through Prolific")
    owner.get_by_label("API token").fill(prolific.token)
    press(owner, "Connect")
    expect(owner.locator("#connection")).to_contain_text(prolific.account.email)


def publish(owner, prolific):
    follow(owner, "Make the draft…")
    owner.get_by_label("Minutes").fill("5")
    owner.get_by_label("Reward").fill("0.75")
    expect(owner.locator("#hourly-rate")).to_contain_text("9.00")
    press(owner, "Make the draft")
    follow(owner, "Open judging…")
    owner.locator("button[value=open]").click()
    expect(owner.locator("#bill")).to_contain_text("2.10")
    assert prolific.study["status"] == "UNPUBLISHED"
    owner.get_by_role("button", name="Publish for").click()
    expect(owner.locator("#listing h2")).to_contain_text("recruiting")


def take_part(page, submission, prolific):
    press(consent(page), "Play")
    page.get_by_label("Probably a computer").check()
    page.get_by_label("Why?").fill("It never stops.")
    press(page, "Continue")
    prolific.submit(submission, page.locator("#way-back").get_attribute("href").removeprefix(BACK))
    page.close()


def pay(owner, prolific):
    follow(owner, "Review and pay")
    owner.get_by_label("For everyone").fill("0.25")
    calls = len(prolific.calls)
    owner.get_by_label("For everyone").press("Enter")
    owner.wait_for_url("**fixed=0.25*")
    assert len(prolific.calls) == calls
    press(owner, "List bonuses")
    expect(owner.locator("#to-pay tfoot")).to_contain_text("0.50")
    press(owner, "See the total")
    follow(owner, "Back to the list")
    press(owner, "See the total")
    expect(owner.locator("#total")).to_contain_text("2.80")
    owner.get_by_role("button", name="Pay 2.80 GBP").dblclick()
    expect(owner.locator("#under-way")).to_be_visible()


def decide(owner):
    owner.reload()
    owner.on("dialog", lambda question: question.accept())
    undecided = owner.get_by_role("row", name="It is not known whether this was paid")
    for count in 2, 1:
        expect(undecided).to_have_count(count)
        undecided.first.get_by_role("button", name="It was paid").click()
    expect(undecided).to_have_count(0)


def test_from_an_empty_study_to_approval_and_bonuses(server, new_page, prolific):
    funds = prolific.workspace.funds
    owner = log_in(new_page(f"{server}/console/"))
    create(owner)
    connect(owner, prolific)
    publish(owner, prolific)

    first, leaver = prolific.arrive(), prolific.arrive()
    assert prolific.arrive() is None
    intruder = new_page(first.link.replace(first.id, prolific.new_id()))
    expect(intruder.locator("main")).to_contain_text("Prolific does not know this link")
    take_part(new_page(first.link), first, prolific)
    left = consent(new_page(leaver.link))
    left.wait_for_selector("[data-page=judge]")
    prolific.give_back(leaver)
    replacement = prolific.arrive()
    take_part(new_page(replacement.link), replacement, prolific)

    minutes_pass(prolific)
    owner.reload()
    expect(owner.locator("#counts")).to_contain_text("Nothing differs")
    assert prolific.counts(prolific.study) == {"AWAITING REVIEW": 2, "RETURNED": 1}
    # The bonuses are paid, and the reply that says so is lost.
    prolific.fail("pay_bonuses", "lost")
    pay(owner, prolific)
    assert not prolific.ledger
    for _ in range(3):
        minutes_pass(prolific)

    decide(owner)
    minutes_pass(prolific)
    owner.reload()
    expect(owner.locator("#settled")).to_contain_text("2 paid")

    finishers = first.participant, replacement.participant
    assert prolific.paid("reward") == {each: [75] for each in finishers}
    assert prolific.paid("bonus") == {each: [25] for each in finishers}
    assert (prolific.study["status"], funds - prolific.workspace.funds) == ("COMPLETED", 280)
