import pytest

from studies.recruiting.prolific.client import Prolific
from studies.recruiting.prolific.errors import Away, BadToken, NotFound, Refused, Unknown
from studies.recruiting.prolific.replies import StudyStatus, SubmissionStatus

DRAFT = {
    "name": "Play a short game",
    "description": "Find five things in a house.",
    "external_study_url": "https://example.org/?PROLIFIC_PID={{%PROLIFIC_PID%}}",
    "prolific_id_option": "url_parameters",
    "total_available_places": 2,
    "estimated_completion_time": 10,
    "reward": 150,
    "completion_codes": [
        {"code": "DONE", "code_type": "COMPLETED", "actions": [{"action": "MANUALLY_REVIEW"}]}
    ],
}


@pytest.fixture
def api(prolific):
    return Prolific(prolific.token)


def test_every_call_from_a_draft_to_its_bonuses(prolific, api):
    assert api.me().email == prolific.account.email
    [workspace] = api.workspaces()
    [project] = api.projects(workspace.id)
    api.delete_study(api.create_study(DRAFT).id)
    study = api.create_study(DRAFT | {"project": project.id}).id
    assert [each.id for each in api.studies()] == [each.id for each in api.studies(project.id)]
    assert [each.id for each in api.studies()] == [study]
    assert api.update_study(study, {"reward": 300}).reward == 300
    assert api.cost(study, projected=True).rewards.total == 840
    assert api.transition_study(study, "PUBLISH").status is StudyStatus.ACTIVE
    balance = api.balance(workspace.id)
    assert (balance.currency, balance.available) == ("GBP", 1_000_000 - 840)

    first, leaver = prolific.arrive(), prolific.arrive()
    assert prolific.arrive() is None
    api.request_return(leaver.id, ["Did not finish"])
    assert api.submission(leaver.id).return_requested
    prolific.give_back(leaver)
    second = prolific.arrive()
    for each in first, second:
        prolific.submit(each, "DONE")
    assert [(each.participant_id, each.status, each.code) for each in api.submissions(study)] == [
        (first.participant, "AWAITING REVIEW", "DONE"),
        (leaver.participant, "RETURNED", ""),
        (second.participant, "AWAITING REVIEW", "DONE"),
    ]

    for each in first, second, first:
        assert api.approve(each.id).status is SubmissionStatus.APPROVED
    batch = api.set_up_bonuses(study, {first.id: 5, second.participant: 1230})
    assert (batch.amount, batch.total_amount) == (1235, 1729)
    api.pay_bonuses(batch.id)
    assert not prolific.paid("bonus")
    prolific.settle()
    assert prolific.paid("reward") == {first.participant: [300], second.participant: [300]}
    assert prolific.paid("bonus") == {first.participant: [5], second.participant: [1230]}
    assert api.submission(second.id).bonus_payments == [1230]
    assert api.study(study).status is StudyStatus.COMPLETED


@pytest.mark.parametrize("gives_links", [True, False])
@pytest.mark.parametrize("people", [0, 20, 45])
def test_a_list_is_read_to_its_end(prolific, api, gives_links, people):
    prolific.gives_links = gives_links
    study = prolific.add_study()["id"]
    arrived = [prolific.arrive().id for _ in range(people)]
    assert [each.id for each in api.submissions(study)] == arrived


@pytest.mark.parametrize(
    ("fault", "error", "payments"),
    [
        *(("down", Away, 0), ("429", Away, 0), ("500", Unknown, 0), ("hang", Unknown, 0)),
        *(("lost", Unknown, 1), ("500-after", Unknown, 1), ("late", Unknown, 1)),
    ],
)
def test_a_failure_says_whether_prolific_may_have_acted(prolific, api, fault, error, payments):
    study = prolific.add_study()["id"]
    batch = api.set_up_bonuses(study, {prolific.arrive().id: 50})
    prolific.fail_always(fault)
    with pytest.raises(error):
        api.pay_bonuses(batch.id)
    with pytest.raises(Away):
        api.study(study)
    prolific.settle()
    assert (len(prolific.called("pay_bonuses")), len(prolific.ledger)) == (1, payments)


def test_a_refusal_gives_its_reason_without_ids(prolific, api):
    study, stranger = prolific.add_study()["id"], prolific.new_id()
    with pytest.raises(Refused, match="csv_bonuses: … is not in this study"):
        api.set_up_bonuses(study, {stranger: 50})
    with pytest.raises(NotFound):
        api.submission(stranger)
    prolific.renew_token()
    with pytest.raises(BadToken):
        api.me()


@pytest.mark.parametrize("status", [400, 404])
def test_a_bad_token_is_never_taken_for_a_missing_submission(prolific, api, status):
    prolific.refuses_with = status
    prolific.add_study()
    for call in api.submission, api.delete_study:
        with pytest.raises(NotFound):
            call(prolific.new_id())
    prolific.renew_token()
    with pytest.raises(BadToken):
        api.submission(prolific.arrive().id)
