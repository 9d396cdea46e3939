import json
from collections import Counter

import pytest

from replays.games.scavenge.game import Scavenge
from studies.design.parsing import StudyError, parse_design
from studies.judging.trials.annotation import flattened
from studies.models import Annotation, Judgment, Note, Participant, Showing, Trial
from tests.support.studies import Visitor, edited, exported, exported_table, with_clips
from tests.support.trials import with_a_pool

pytestmark = pytest.mark.django_db

WATCHED = json.dumps({"watched": 1, "events": [["play", 0, 0.5], ["end", 1, 1.5]]})


def judging(*lines):
    return "trials: 1", "\n      ".join(lines)


def test_a_pair_is_a_human_and_an_agent_of_one_set_on_balanced_sides():
    study = with_clips(judging("trials: 1", "trial: pair"))
    for _ in range(4):
        judge = Visitor(study, "judge").consent()
        assert len(judge.soup.select("video")) == 2
        assert judge.watch().submit(choice=1, confidence=4, reason="Left.").page == "debrief"
    rows = exported_table(study, "choices")
    assert Counter((row["source"], row["side"], row["correct"]) for row in rows) == {
        (agent, side, correct): 1
        for agent in ("reference-v1", "greedy-v1")
        for side, correct in (("0", "false"), ("1", "true"))
    }
    assert {row["player"] for row in rows} == {str(study.sets.get().round.participant_id)}


def test_both_clips_of_a_pair_can_be_rated_with_questions_of_the_researchers_own():
    question = "questions: [{id: skill, type: likert, text: How good, labels: [Bad, Good]}]"
    lines = ("trial: pair", "task: rate-both", "layout: in-turn", "reason: none", question)
    study = with_clips(judging("trials: 1", *lines))
    answers = {"rating0": 1, "rating1": 5, "q0-skill": 2, "q1-skill": 1}
    Visitor(study, "judge").consent().watch().submit(**answers)
    tables = exported(study)
    assert [(row["side"], row["rating"]) for row in tables["ratings"]] == [("0", "1"), ("1", "5")]
    assert [(row["question"], row["answer"]) for row in tables["trialanswers"]] == [
        ("skill", "2"),
        ("skill", "1"),
    ]


@pytest.mark.parametrize("trial", ["single", "pair", "annotation", "lineup"])
def test_every_type_of_trial_says_whom_to_judge(monkeypatch, trial):
    judge = Visitor(with_a_pool(f"trials: 1, trial: {trial}", sets=1), "judge").consent()
    assert judge.soup.video and not judge.soup.select(".whom")
    monkeypatch.setattr(Scavenge, "whom_to_judge", lambda game, played: "The left one.")
    assert judge.reload().soup.select_one(".whom").text == "The left one."


def test_a_later_mark_replaces_an_earlier_one():
    marks = [(0, 6, True), (2, 3, False), (5, 99, False), (4, 4, True)]
    assert sorted(flattened(marks, 8)) == [(0, 2, True), (2, 3, False), (3, 5, True), (5, 8, False)]


def test_annotations_notes_and_playback_are_stored():
    study = with_clips(judging("trials: 1", "trial: annotation"))
    judge = Visitor(study, "judge").consent()
    assert judge.rate(stretches="[[0, -1, true]]").page == "judge"
    note = {"key": "a", "start": 0.8, "end": 0.2, "text": "Odd.", "seems": "machine-like", "x": 1}
    judge.rate(stretches="[[0, 0.5, false]]", notes0=json.dumps([note]), playback0=WATCHED)
    assert list(Annotation.objects.values_list("start", "end", "human_like")) == [(0, 0.5, False)]
    assert list(Note.objects.values_list("start", "end", "seems")) == [(0.2, 0.8, "machine-like")]
    assert [row["event"] for row in exported_table(study, "playback")] == ["play", "end"]


def test_practice_tells_who_played_only_afterwards_and_is_not_analysed():
    practice = "    - {type: judge, id: try, trials: 1, practice: true, feedback: true}\n"
    study = with_clips(("    - type: judge", practice + "    - type: judge"), players=2)
    judge = Visitor(study, "judge").consent()
    assert "was played by" not in judge.response.text
    who = "a human" if Showing.objects.get().member.source == "human" else "a computer"
    assert f"was played by {who}" in judge.rate(4).reload().text
    assert "Your answer: Probably a human" in judge.text
    assert judge.client.get(judge.soup.video["src"]).status_code == 200
    assert judge.submit().rate().page == "debrief"
    rows = {row["practice"]: row for row in exported(study)["ratings"]}
    assert (rows["true"]["analysed"], rows["false"]["analysed"]) == ("false", "true")
    assert rows["true"]["set"] != rows["false"]["set"]


def test_only_the_next_clip_can_be_fetched_early():
    judge = Visitor(with_clips(judging("trials: 3"), players=3), "judge").consent()
    showings = Showing.objects.order_by("trial__number")
    statuses = [judge.client.get(f"/clips/{each.pk}/video.mp4").status_code for each in showings]
    assert statuses == [200, 200, 404]


def test_conditions_are_balanced_and_get_their_own_steps_and_sources():
    steps = (
        "  conditions: [a, b]\n  steps:\n"
        "    - {type: judge, id: b, only: [b], trials: 2, sources: [human, greedy]}\n"
        "    - type: judge\n      only: [a]"
    )
    study = with_clips(("  steps:\n    - type: judge", steps), players=2)
    for _ in range(4):
        Visitor(study, "judge").consent()
    assert Counter(Trial.objects.values_list("judge__condition", "step")) == {
        ("a", "judge"): 2,
        ("b", "b"): 4,
    }
    shown = Showing.objects.filter(trial__step="b").values_list("member__source", flat=True)
    assert Counter(shown) == {"human": 2, "greedy-v1": 2}


def test_failed_checks_exclude_but_do_not_block_the_code_and_can_be_undone(admin_client):
    rules = ("  try_the_game", "  quota: 1\n  try_the_game")
    study = with_clips(judging("trials: 2", "attention_checks: 2"), rules, players=2)
    judge = Visitor(study, "judge").consent()
    for trial in Trial.objects.all():
        assert f"please choose {trial.instructed}" in judge.text
        judge.rate(check=trial.instructed % 5 + 1)
    assert "completion code" in judge.text
    assert [row["analysed"] for row in exported_table(study, "ratings")] == ["false"] * 2
    assert Visitor(study, "judge").page == "consent"

    page = "/console/studies/small/participants/"
    assert "Excluded: failed attention checks" in admin_client.get(page).text
    admin_client.post(f"{page}{judge.participant.pk}/exclusion/", {"restore": ""})
    assert [row["analysed"] for row in exported_table(study, "ratings")] == ["true"] * 2


def test_flags_exclude_only_where_the_rules_say_so():
    rules = ("  try_the_game", "  exclude: {flags: [straight-lining]}\n  try_the_game")
    study = with_clips(judging("trials: 6"), rules, ("reference, greedy", "reference"), players=6)

    def judged(ratings, hurried=False, **values):
        judge = Visitor(study, "judge").consent()
        for rating in ratings:
            if hurried:
                judge.submit(rating0=rating, reason0="Quick.", **values)
            else:
                judge.rate(rating, **values)
        return Participant.objects.values_list("flags", "excluded_because").get(
            pk=judge.participant.pk
        )

    assert judged("123451", playback0=WATCHED) == ([], "")
    assert judged("333333", playback0=WATCHED) == (["straight-lining"], "straight-lining")
    assert judged("123451", hurried=True) == (["speeding", "unwatched"], "")
    assert Judgment.objects.count() == 18


def test_by_default_there_is_a_control_and_judges_try_the_game():
    design = parse_design(
        edited(("  control: none\n", ""), ("  try_the_game: false\n", "")).encode()
    )
    assert design.pool.control == design.pool.agents[-1] == "random-v1"
    tutorial, practice, *_ = design.judge.steps
    assert (tutorial.type, practice.type, practice.practice) == ("tutorial", "play", True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("feedback: true", "only practice trials may reveal"),
        ("think_aloud: spoken", "expected a microphone step before 'judge'"),
        ("sources: [greedy]", "needs as sources human and some of"),
        ("only: [a]", "is only for 'a', which is not a condition"),
        ("attention_checks: 2", "at most one for each trial"),
    ],
)
def test_a_step_that_cannot_work_is_refused(line, message):
    with pytest.raises(StudyError, match=message):
        parse_design(edited(judging("trials: 1", line)).encode())
