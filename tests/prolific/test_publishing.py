"""Publishing, pausing and stopping on Prolific, as the phase does."""

import pytest

from studies.design.parsing import StudyError
from studies.launching.agreement import is_out_of_reach
from studies.models import Listing, Participant, Study
from tests.support.launching import Owner
from tests.support.prolific.connecting import connect
from tests.support.recruiting import finished, in_play, recruited_by
from tests.support.studies import set_state

SIZE = in_play("quota: 2", "max_paid: 3", "minutes: 10")


@pytest.fixture
def study(db, prolific):
    study = recruited_by("{type: prolific}", SIZE, play=None)
    connect(study, prolific)
    return study


@pytest.fixture
def owner(admin_client, study):
    return Owner(admin_client, study)


def afresh():
    return Study.objects.get(slug="small")


def test_each_change_of_the_phase_asks_for_the_same_on_prolific(owner, prolific):
    owner.draft().open("publish/")
    assert "playing has not been opened" in owner.text
    assert owner.control("Publish for").has_attr("disabled")
    owner.open("../opening/").press("Open").press("Publish for 4.20 GBP")
    assert prolific.study["status"] == "ACTIVE"

    owner.open(owner.running).press("Pause").open(owner.running)
    assert "recruiting on Prolific, but playing is paused" in owner.text
    assert prolific.study["status"] == "ACTIVE"
    owner.press("Pause on Prolific").press("Pause on Prolific")
    assert prolific.study["status"] == "PAUSED"
    owner.client.post(owner.home + "resume/")
    assert prolific.study["status"] == "PAUSED"

    for here, there, status in [
        ("Open", "Resume on Prolific", "ACTIVE"),
        ("Close", "Stop on Prolific", "COMPLETED"),
        ("Reopen", "Add 1 place for 6.30 GBP", "ACTIVE"),
    ]:
        owner.open(owner.running).press(here).press(there)
        assert prolific.study["status"] == status
        assert not owner.page.select(".disagreement")
    assert afresh().log.filter(action="prolific").count() == 6


def test_only_the_cost_that_was_shown_is_paid_and_only_once(owner, prolific):
    publish = owner.question().prepare("Publish for 4.20 GBP")
    prolific.study["reward"] = 300
    assert "Nothing was published" in publish().text

    prolific.workspace.funds = 800
    assert "The workspace lacks 0.40 GBP" in owner.open("publish/").text
    assert "Prolific refused" in owner.press("Publish for 8.40 GBP").text
    assert Listing.objects.get().status == "UNPUBLISHED"

    prolific.workspace.funds = 900
    publish = owner.open("publish/").prepare("Publish for 8.40 GBP")
    prolific.fail("transition_study", "lost")
    assert "published, with 2 places at 3.00 GBP" in publish().text
    assert "nothing to change" in publish().text
    assert len(prolific.called("transition_study")) == 2


def test_no_local_link_is_published_and_an_unknown_outcome_counts_as_live(
    owner, prolific, settings
):
    publish, stand_in = owner.question().prepare("Publish for"), settings.PROLIFIC_API
    settings.PROLIFIC_API = stand_in.replace("127.0.0.1", "prolific.example")
    assert "works only on this computer" in publish().text
    assert prolific.study["status"] == "UNPUBLISHED"

    settings.PROLIFIC_API = stand_in
    prolific.fail("transition_study", "lost")
    prolific.before("transition_study", lambda: prolific.fail("study", "down"))
    assert "may have made the change" in publish().text
    assert Listing.objects.get().is_recruiting


def test_a_link_that_others_cannot_follow_is_out_of_reach(settings):
    assert not is_out_of_reach("http://127.0.0.1:8000/s/small/play/")
    settings.PROLIFIC_API = settings.PROLIFIC_API.replace("127.0.0.1", "prolific.example")
    for host in "localhost:8000", "127.0.0.1", "[::1]", "192.168.1.4", "lab-pc.local":
        assert is_out_of_reach(f"http://{host}/s/small/play/")
    assert not is_out_of_reach("https://studies.example.org/s/small/play/")


def test_excluded_people_are_replaced_within_the_ceiling(owner, prolific):
    owner.launch()
    first, second = finished(afresh(), "a"), finished(afresh(), "b")
    assert "but playing is full" in owner.open(owner.running).text

    prolific.study["status"] = "AWAITING REVIEW"
    Participant.objects.filter(recruit__in=[first, second]).update(excluded_because="speeding")
    owner.open().press("Add places on Prolific")
    assert "it needs 2 more. The design's “ Most people paid ” allows 1 more" in owner.text
    add = owner.prepare("Add 1 place for 2.10 GBP")
    assert "allows 1 more" in owner.press("Add 1 place", more=2).text
    prolific.fail("update_study", "lost")
    add(), add()
    assert prolific.study["total_available_places"] == 3
    assert "raise “Most people paid”" in owner.text


def test_a_pilot_has_its_own_listing_which_stops_as_the_phase_opens(owner, prolific):
    owner.draft("pilot", places=4).press("Start the pilot").press("Publish for 8.40 GBP")
    pilot = prolific.study
    assert afresh().design.play.pay is None
    assert "would be turned away" in owner.draft().press("Open").text

    owner.press("Open").press("Stop on Prolific").press("Publish for 4.20 GBP")
    assert (pilot["status"], prolific.study["status"]) == ("COMPLETED", "ACTIVE")
    assert prolific.study["filters"][0]["selected_values"] == [pilot["id"]]
    assert not owner.open("?pilot").page.select("#differences")


def test_a_pause_asks_about_the_main_study_although_the_pilot_is_still_recruiting(owner):
    owner.draft("pilot", places=4).press("Start the pilot").press("Publish for 8.40 GBP")
    owner.draft().press("Open").press("Open").open("publish/?main").press("Publish for")
    assert "Pause playing on Prolific?" in owner.open(owner.running).press("Pause").text


def test_published_codes_and_pay_outlive_a_study_file_and_follow_prolific(owner, prolific):
    owner.launch()
    before, reworded = afresh().design.play, ("Fetch things.", "Fetch it all.")
    after = recruited_by("{type: prolific}", SIZE, reworded, play=None).design.play
    assert (after.recruiter, after.pay) == (before.recruiter, before.pay)
    with pytest.raises(StudyError, match="codes can no longer change"):
        recruited_by("{type: prolific, codes: {completed: NEW}}", SIZE, play=None)
    with pytest.raises(StudyError, match=r"pays 1\.50 GBP on Prolific"):
        recruited_by("{type: prolific}", SIZE, in_play("pay: {amount: 9, currency: GBP}"))

    prolific.study["reward"] = 175
    assert "Prolific pays 1.75 GBP, and the report says otherwise" in owner.open().text
    owner.press("Put Prolific's in the design")
    assert afresh().design.play.pay.amount == 1.75


def test_a_copy_has_no_listing_and_deleting_asks_about_a_live_one(owner, study):
    owner.launch().open(owner.running + "design/")
    owner.press("Duplicate").press("Duplicate", slug="copy")
    copy = Study.objects.get(slug="copy")
    assert not Listing.objects.filter(phase__study=copy)
    assert not copy.design.play.recruiter.codes.completed

    set_state(afresh(), "play", "closed")
    owner.open(owner.running + "design/").press("Delete").press("Delete for good", slug="small")
    assert "Playing is recruiting on Prolific" in owner.text
    owner.press("Delete for good", stopped="on")
    assert list(Study.objects.all()) == [copy]
