"""Making a draft on Prolific, and keeping it and the design in step."""

from datetime import timedelta

import pytest
from django.db.models import F

from studies.design.parsing import StudyError, parse_design
from studies.launching.choices import DEVICES, as_paragraphs, as_text, peripherals, proposed_devices
from studies.models import Listing, Study
from tests.support.launching import Owner
from tests.support.prolific.connecting import connect
from tests.support.recruiting import SCREENING, asking, in_play, recruited_by
from tests.support.studies import edited, make_study

SIZE = in_play("quota: 3", "minutes: 10")
ATTENTION = asking("{id: look, type: attention, text: Choose B., options: [A, B], correct: B}")


def design():
    return Study.objects.get(slug="small").design.play


def actions(study):
    ours = {code: ending for ending, code in design().recruiter.codes}
    return {ours[each["code"]]: each["actions"][0]["action"] for each in study["completion_codes"]}


def blocked(study):
    return [
        each["selected_values"] for each in study["filters"] if "blocklist" in each["filter_id"]
    ]


@pytest.fixture
def owner_of(admin_client, prolific):
    def made(*changes, recruiter="{type: prolific}"):
        study = recruited_by(recruiter, SIZE, *changes, play=None)
        connect(study, prolific)
        return Owner(admin_client, study)

    return made


def test_a_new_researcher_finds_the_way_and_types_no_code(admin_client, prolific):
    study = make_study(SIZE, play=None)
    owner = Owner(admin_client, study)
    owner.open(owner.running).press("Launch on Prolific").press("Recruit through Prolific")
    assert "Connect your account" in owner.text
    connect(study, prolific)
    owner.open("../opening/").press("Completion codes").press("Make the draft")
    owner.press("Make the draft")

    sent = prolific.study
    assert sent["external_study_url"].startswith("http://testserver/s/small/play/?PROLIFIC_PID=")
    assert (sent["total_available_places"], sent["estimated_completion_time"]) == (3, 10)
    assert (sent["reward"], sent["device_compatibility"]) == (150, ["desktop"])
    assert sent["description"] == "<p>We store your keys and answers.</p>"
    assert actions(sent) == {
        "completed": "MANUALLY_REVIEW",
        **dict.fromkeys(["no_consent", "incompatible_device", "no_place"], "REQUEST_RETURN"),
    }
    assert (design().pay.amount, design().pay.currency) == (1.5, "GBP")
    for figure in "An hour 9.00", "Fees 1.50", "Whole cost 6.30", "Balance available 10,000.00":
        assert f"{figure} GBP" in owner.text
    assert sent["status"] == "UNPUBLISHED"
    assert not owner.page.select("#differences")


def test_typed_codes_stay_unless_repeated_and_a_screen_out_pays_only_where_it_can(
    owner_of, prolific
):
    typed = "{type: prolific, codes: {completed: DONE, no_consent: NOPE, no_place: NOPE}}"
    owner = owner_of(ATTENTION, ("options: [Yes, No]}", SCREENING[1]), recruiter=typed)
    owner.draft(screen_out_reward="0.20", screen_out_slots=4, title="Kept", for_attention="on")
    assert "Prolific refused" in owner.text
    assert not prolific.studies

    owner.press("Make the draft", screen_out_reward="")
    codes = design().recruiter.codes
    assert (codes.completed, codes.no_consent, prolific.study["name"]) == ("DONE", "NOPE", "Kept")
    assert codes.no_place != "NOPE"
    assert actions(prolific.study)["screened_out"] == "REQUEST_RETURN"
    assert actions(prolific.study)["failed_attention"] == "MANUALLY_REVIEW"

    prolific.workspace.screens_out = True
    owner.press("Change the draft").press("Save", screen_out_reward="0.20", screen_out_slots=4)
    assert actions(prolific.study)["screened_out"] == "FIXED_SCREEN_OUT_PAYMENT"
    assert "Up to 4 at 0.20 GBP" in owner.text


def test_the_form_names_what_is_wrong_and_outlives_an_outage(owner_of, prolific):
    owner = owner_of(recruiter="{type: prolific, codes: {completed: DONE}}")
    owner.draft(reward="0.99", description="Enter DONE at the end.")
    assert "5.94 GBP an hour, and Prolific's minimum is 6.00 GBP. Pay at least 1.00" in owner.text
    assert "gives away a completion code" in owner.text

    prolific.fail("workspaces", "down")
    owner.press("Make the draft", reward="1.15", description="Is a < b?").press("Try again")
    assert (prolific.study["reward"], prolific.study["description"]) == (115, "<p>Is a &lt; b?</p>")


def test_devices_and_equipment_follow_the_steps():
    plain = parse_design(edited().encode())
    assert (proposed_devices(plain.judge), peripherals(plain.judge)) == (list(DEVICES), [])
    spoken = "    - type: microphone\n    - type: judge\n      think_aloud: spoken"
    judging = parse_design(edited(("    - type: judge", spoken)).encode()).judge
    assert peripherals(judging) == ["microphone"]


def test_a_description_keeps_its_paragraphs_and_stays_text():
    assert as_text(as_paragraphs("One\r\nline.\r\n\r\n<b> & two")) == "One line.\n\n<b> & two"


@pytest.mark.parametrize("fault", ["lost", "late", "500"])
def test_a_lost_reply_and_a_second_click_make_one_draft(owner_of, prolific, fault):
    owner = owner_of()
    make = owner.open("draft/").prepare("Make the draft")
    prolific.fail("create_study", fault)
    make(), make()
    assert len(prolific.called("create_study")) == 1

    prolific.settle()
    Listing.objects.update(created_at=F("created_at") - timedelta(minutes=3))
    make()
    assert [Listing.objects.get().prolific_id] == list(prolific.studies)


def test_after_a_restore_the_published_study_is_found_again_with_its_codes(owner_of, prolific):
    owner = owner_of().launch(reward="2.00")
    before = design()
    Listing.objects.all().delete()
    Study.objects.get().versions.filter(number__gt=1).delete()

    assert "no second was made" in owner.draft().text
    assert len(prolific.studies) == 1
    assert design() == before
    assert Listing.objects.get().is_recruiting


def test_after_a_restore_the_pilot_is_found_along_with_the_main_study(owner_of, prolific):
    owner = owner_of().draft("pilot", places=4).press("Start the pilot").press("Publish for")
    owner.draft()
    Listing.objects.all().delete()
    owner.draft()
    assert len(prolific.studies) == 2
    assert dict(Listing.objects.values_list("pilot", "status")) == {
        True: "ACTIVE",
        False: "UNPUBLISHED",
    }


def test_a_stale_draft_is_not_published_and_the_owners_edits_there_stay(owner_of, prolific):
    owner = owner_of().draft()
    recruited_by("{type: prolific}", in_play("quota: 5", "minutes: 12"), SCREENING, play=None)
    age = {"filter_id": "age", "selected_range": {"lower": 18}}
    prolific.study["completion_codes"][0]["actions"] = [{"action": "AUTOMATICALLY_APPROVE"}]
    prolific.study.update(name="Edited", reward=200, filters=[age])
    prolific.study["submissions_config"] = {"auto_rejection_categories": ["EXCEPTIONALLY_FAST"]}
    owner.open("../opening/").press("Open")
    differing = {each.text for each in owner.page.select("#differences tbody th")}
    assert differing == {
        *("Minutes", "Places", "Completion codes", "Automatic rejection", "Reward", "Title")
    }
    seen = owner.page.select_one("[name=seen]")["value"]
    owner.client.post(owner.url, {"seen": seen})
    assert prolific.study["status"] == "UNPUBLISHED"

    owner.press("Bring the draft in step").press("Publish for 14.00 GBP")
    live = prolific.study
    assert (live["status"], live["name"], live["filters"]) == ("ACTIVE", "Edited", [age])
    assert (live["total_available_places"], live["estimated_completion_time"]) == (5, 12)
    assert not live["submissions_config"]["auto_rejection_categories"]
    assert actions(live)["completed"] == "MANUALLY_REVIEW"
    assert "screened_out" in actions(live)
    assert design().pay.amount == 2


def test_pay_that_is_amended_in_the_design_reaches_the_draft(owner_of, prolific):
    owner = owner_of().draft()
    recruited_by("{type: prolific}", SIZE, in_play("pay: {amount: 3, currency: GBP}"), play=None)
    owner.open().press("Bring the draft in step")
    assert prolific.study["reward"] == 300
    assert not owner.page.select("#differences")


def test_the_pilot_the_other_phase_and_earlier_studies_are_kept_out(owner_of, prolific):
    def listed(study, kind, **fields):
        made = prolific.add_study(status="COMPLETED")["id"]
        row = study.phases.get(kind=kind).listings.create(
            prolific_id=made, currency="GBP", reward=1, places=1, **fields
        )
        row.note("COMPLETED", 1, 1)
        return made

    earlier = listed(make_study(("slug: small", "slug: earlier"), play=None), "play")
    owner = owner_of(in_play("not_after: [earlier]"))
    study = Study.objects.get(slug="small")
    pilot, judging = listed(study, "play", pilot=True), listed(study, "judge")
    by_hand, _ = prolific.add_study()["id"], prolific.add_study()
    owner.draft(keep_out=[by_hand])
    assert blocked(prolific.study) == [sorted([earlier, pilot, judging, by_hand])]

    owner.press("Change the draft").press("Save", roles_apart="")
    assert blocked(prolific.study) == [sorted([earlier, pilot, by_hand])]


def test_a_draft_that_was_moved_has_the_money_of_its_new_workspace(owner_of, prolific):
    owner = owner_of().question()
    other = prolific.add_workspace("Abroad", currency="USD", funds=5000)
    prolific.account.workspaces.append(other)
    prolific.study["project"] = next(iter(other.projects))
    owner.open("publish/").press("Publish for 6.30 USD")
    assert "Balance available 43.70 USD" in owner.text
    assert design().pay.currency == "USD"


def test_the_recruiter_stays_until_the_draft_is_discarded(owner_of, prolific):
    owner = owner_of().draft()
    with pytest.raises(StudyError, match="Discard the draft first"):
        make_study(SIZE, play=None)
    owner.press("Discard the draft")
    assert not prolific.studies
    assert make_study(SIZE, play=None).design.play.recruiter.type == "open"
