"""Pairs of any two sources, ties and lineups, from the study file to the results."""

import random

import pytest
from django.utils import timezone

from analysis.pairs.reading import read_pairs
from console.monitor.panels import panels
from studies.counted import analysed_choices
from studies.design.parsing import StudyError, parse_design
from studies.ethics.own_data import _data as own_data
from studies.export.codebook import codebook
from studies.export.results import headline_figures
from studies.export.scope import Scope
from studies.export.sharing import withheld_columns
from studies.export.tables import builders
from studies.findings.cached_results import current
from studies.findings.choices import judged_pairs
from studies.findings.judgments import JUDGMENTS
from studies.findings.methods.judging import sentences
from studies.judging.adaptive import wins_so_far
from studies.judging.peers import Peers
from studies.judging.replacement import vacate
from studies.judging.tally import right_answers
from studies.models import Choice, Judgment, Participant, Trial
from studies.rehearsal.answers import fill
from tests.support.editor import errors, save, small
from tests.support.studies import STUDY, Visitor, edited, make_study
from tests.support.trials import with_a_pool

pytestmark = pytest.mark.django_db

ANY = "trial: pair, pairs: any, cannot_tell: true, trials: 4"
SKILL = "questions: [{id: skill, type: likert, text: How good, labels: [Bad, Good]}]"
BEST_FIRST = ["human", "reference-v1", "greedy-v1"]


def design_with(step, *changes):
    text = edited(("- type: judge\n      trials: 1", f"- {{type: judge, {step}}}"), *changes)
    return parse_design(text.encode())


def on_show(judge):
    trial = judge.participant.trials.exclude(shown_at=None).get(left_at=None)
    return [showing.member for showing in trial.showings.all()]


def sources(judge):
    return [member.source for member in on_show(judge)]


def test_todays_pair_is_stored_as_it_was():
    stored = design_with("trial: pair").model_dump(mode="json")["judge"]["steps"][0]
    assert not {"pairs", "cannot_tell", "adaptive"} & stored.keys()
    assert design_with(ANY).sets_per_judge == 5


@pytest.mark.parametrize(
    ("step", "agents", "message"),
    [
        ("trial: pair, pairs: agent-agent", "greedy", "agent-agent pairs, which its sources"),
        ("trial: pair, cannot_tell: true, task: rate-both", "greedy", "expected `task: choose`"),
        ("trial: lineup, sources: [greedy]", "greedy", "at least two"),
        ("trial: lineup", "greedy, reference, random, nearest, gain, mcdm", "6 sources side by"),
    ],
)
def test_a_step_that_the_pool_cannot_serve_is_refused(step, agents, message):
    with pytest.raises(StudyError, match=message):
        design_with(step, ("reference, greedy", agents))


def test_only_a_human_against_an_agent_reaches_the_verdict_and_a_tie_is_half():
    study = with_a_pool(f"id: pairs, {ANY}, {SKILL}", "trial: lineup, trials: 1")
    judge = Visitor(study, "judge").consent()
    for _ in range(4):
        assert "Which one plays more like a human?" in judge.text
        met, answer = sources(judge), {"reason": "Just so.", "q-skill": 2}
        if met == ["human", "human"]:
            assert len({member.player for member in on_show(judge)}) == 2
            sizes = {
                judge.client.head(v["src"], HTTP_RANGE="bytes=9999-")["Content-Range"]
                for v in judge.soup("video")
            }
            assert len(sizes) == 1
        if set(met) == {"human", "reference-v1"}:
            assert judge.watch().submit(choice=1, **answer).soup.select(".errorlist")
            judge.submit(choice=3, **answer)
        else:
            best = met.index(min(met, key=BEST_FIRST.index))
            judge.watch().submit(choice=best + 1, confidence=2, **answer)
    # The order says the opposite of the pairs.
    order = {f"place{n}": sources(judge).index(s) + 1 for n, s in enumerate(BEST_FIRST[::-1], 1)}
    assert judge.watch().submit(reason="So.", **order).page == "debrief"

    found, scope = current(study, JUDGMENTS), Scope(study)
    packaged = headline_figures(scope)
    for verdicts in found["choices"]["sources"], packaged["choices"]:
        shares = {name: (row["n"], row["correct"]) for name, row in verdicts.items()}
        assert shares == {"reference-v1": (1, 0.5), "greedy-v1": (1, 1)}
    for ranking in found["pairs"], packaged["pairs"]:
        assert (ranking["pairs"], ranking["ties"]) == (7, 1)
        assert ranking["wins"]["human"]["reference-v1"]["win_rate"] == 0.25
        assert ranking["wins"]["greedy-v1"]["reference-v1"]["win_rate"] == 0.5
    assert found["simulated"]["of_answers"] == 5
    assert "counted as half a correct choice" in found["methods"]
    assert "An order counted as a choice between every two" in found["methods"]

    choices = builders()["choices"](scope)
    assert choices["correct"].dropna().tolist() == [True]
    assert len(read_pairs(choices).table) == 7
    assert not withheld_columns(codebook()["choices"])
    orders = builders()["orders"](scope).sort_values("place")
    assert orders["source"].tolist() == BEST_FIRST[::-1]
    assert len(builders()["trialanswers"](scope)) == 5
    assert [each["reason"] for each in own_data(judge.participant)["could_not_tell"]] == [
        "Just so."
    ]
    assert right_answers(judge.participant) is None

    # A pair of humans leaves the analysis with either of its sets.
    [of_humans] = choices.loc[choices["left"] == choices["right"], "trial"]
    study.sets.filter(members__showings__trial=of_humans, members__showings__side=1).update(
        dropped_because="by hand"
    )
    choices = builders()["choices"](scope)
    assert choices.loc[~choices["analysed"].astype(bool), "trial"].tolist() == [of_humans]
    assert len(judged_pairs(study)) == 6
    kept = analysed_choices(study)
    assert (kept.count(), kept.filter(showing=None).count()) == (4, 1)


def test_a_lost_pair_is_replaced_by_the_pair_of_sources_that_the_judge_lacks():
    judge = Visitor(with_a_pool(ANY), "judge").consent()
    lost = sorted(sources(judge))
    vacate([Trial.objects.get(number=1)])
    assert sorted(sources(judge.reload())) == lost


def test_a_lineup_takes_one_whole_order_once_it_has_been_watched(admin_client):
    practice = "id: try, trial: lineup, trials: 1, practice: true, feedback: true"
    study = with_a_pool(practice, "trial: lineup, asks_for: ratings, reason: none, trials: 2")
    judge, order = Visitor(study, "judge").consent(), {"place1": 3, "place2": 1, "place3": 2}
    assert not [name for name in ("reference", "greedy", "p0") if name in judge.text]
    assert "watch to the end" in judge.submit(reason="So.", **order).text
    assert "one place" in judge.watch().submit(reason="So.", **order | {"place3": 1}).text
    sent, human = judge.hidden_fields | order | {"reason": "So."}, sources(judge).index("human")
    for _ in range(2):
        assert "Your answer: Clip C · Clip A · Clip B" in judge.send(sent).text
    assert f"Clip {'ABC'[human]} was played by a human, and the others" in judge.text
    assert Choice.objects.get().showing.side == 2

    assert len(judge.submit().soup.select("[data-next-clip]")) == 3
    for _ in range(2):
        likeness = [9 if source == "human" else -9 for source in sources(judge)]
        judge.watch().send(fill(judge.soup.main, {}, random.Random(1), likeness))
    rated = Judgment.objects.values_list("showing__member__source", "rating")
    assert sorted(rated) == sorted([("human", 5), ("reference-v1", 1), ("greedy-v1", 1)] * 2)

    preview = admin_client.get("/console/studies/small/design/preview/judge/1/")
    assert preview.text.count("<video") == 3


def test_only_judges_who_count_and_have_finished_steer_adaptive_pairs():
    study = with_a_pool("trial: pair, pairs: any, cannot_tell: true, adaptive: true, trials: 4")
    earlier, later = (Visitor(study, "judge").consent() for _ in range(2))

    def won():
        return +wins_so_far(Peers(later.participant, "judge", timezone.now()))

    for _ in range(4):
        assert not won()
        met = sources(earlier)
        choice = met.index("greedy-v1") + 1 if "greedy-v1" in met else 3
        earlier.watch().submit(choice=choice, confidence=1, reason="So.")
    assert won() == {
        **{("greedy-v1", other): 2 for other in ("human", "reference-v1")},
        **{("human", "reference-v1"): 1, ("reference-v1", "human"): 1, ("human", "human"): 2},
    }
    assert "chosen adaptively" in " ".join(sentences(study, study.design.judge, []))
    assert "greedy" not in panels(study, timezone.now())["balance"]
    study.phases.filter(kind="judge").update(state="closed")
    assert "Pairs of sources" in panels(study, timezone.now())["balance"]
    themselves = Participant.objects.filter(pk=earlier.participant.pk)
    for change in {"pilot": True}, {"simulated": True}, {"excluded_because": "speeding"}:
        themselves.update(**{"pilot": False, "simulated": False} | change)
        assert not won()


def test_without_humans_agents_meet_each_other_and_are_ranked():
    play = STUDY[STUDY.index("play:") : STUDY.index("pool:")]
    alone = (play, ""), ("pool:", "pool:\n  humans: false\n  challenges: [houses]\n  sets: 1")
    study = with_a_pool("trial: pair, trials: 1", changes=alone)
    judge = Visitor(study, "judge").consent()
    assert "Which one plays more like a human?" in judge.text
    judge.watch().submit(choice=sources(judge).index("greedy-v1") + 1, confidence=1, reason="So.")
    found = current(study, JUDGMENTS)
    assert "choices" not in found and headline_figures(Scope(study))["choices"] == {}
    assert [row["win_rate"] for row in found["pairs"]["sources"].values()] == [1, 0]


def test_the_editor_sets_up_both(admin_client):
    make_study(play=None)

    def saved(**typed):
        assert not errors(save(admin_client, "judge/steps/1/", typed))
        return small().design.judge.steps[0]

    saved(trial="pair")
    step = saved(pairs=["agent-agent", "human-agent"], cannot_tell="on", adaptive="on")
    assert (step.pairs, step.cannot_tell, step.adaptive) == (["human-agent", "agent-agent"], 1, 1)
    assert saved(trial="lineup").gives() == "orders"
    assert saved(asks_for="ratings").gives() == "ratings"
    refused = errors(save(admin_client, "judge/steps/1/", {"sources": "greedy"}))
    assert "at least two" in refused["sources"]
