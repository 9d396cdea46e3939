"""What a report says of its agents, its reasons and its limits."""

import io
from base64 import b64decode
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from PIL import Image
from scipy.stats import norm

from agents.saved import SavedAgent
from analysis.simulation import Size
from lab import store
from replays.clips import keep_video
from replays.encoding import write_mp4
from replays.games.scavenge.agent_facts import facts_of
from replays.models import Clip
from replays.storage.base import storage
from replays.units import HEIGHT, WIDTH
from studies.findings.cached_results import current
from studies.findings.example_clip import example_clips, with_frame
from studies.findings.judgments import JUDGMENTS
from studies.findings.precision import precision_of
from studies.findings.report import outline
from studies.findings.review import REVIEW
from studies.findings.review.sources import source_records
from studies.findings.review.statements import statements_of
from studies.models import Judgment, Member, Participant
from tests.support.reviewed import freeze_judging
from tests.support.simulated import add_pairs, fill
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db


def stating(*lines):
    return "judge:\n", "".join(["judge:\n", *(f"  {line}\n" for line in lines)])


def test_an_agent_has_the_values_that_it_played_with_and_the_story_of_its_model():
    facts = facts_of("greedy-v1+hands:margin=3,spare_seconds=1")
    assert facts.parameters == {"spare_seconds": 1, "least_rate": 0.3}
    assert (facts.hands["margin"], facts.hands["reaction_ms"]) == (3, 230)
    assert facts.training == [
        "It is hand-written, and has no learned model.",
        "With the hands' margin, it plays with a spare_seconds of 4.",
    ]

    assert not facts.is_learned
    shipped = facts_of("context-guided-v1+hands")
    assert shipped.is_learned and "It was made with the seed 0." in shipped.training

    tuned = {"made_by": "tune", "agent": "first-v1", "aim": "speed"}
    first = SavedAgent("first", "context-guided-v1", provenance={"made_by": "train"})
    store.save(first, None)
    second = replace(first, name="second", parent="first-v1", settings={"temperature": 0.5})
    store.save(replace(second, provenance=tuned | {"confirmation": {"statement": "Done."}}), None)
    facts = facts_of("second-v1")
    assert facts.parameters["temperature"] == 0.5 and not facts.hands and len(facts.levels) == 20
    assert " ".join(facts.training).startswith(
        "It is a saved agent, based on context-guided-v1. Tuned from first-v1, towards speed. "
        "Done. It was made from first-v1. There is no record of how it was made. Its model is the "
        "one that comes with Lookalike. Learned from the agent greedy-v1, not from people"
    )


def test_a_reason_says_when_it_was_written_and_the_frozen_wording_stays(admin_client):
    study = make_study(stating("hypothesis: It passes.", "margin_reason: Half a step."))
    assert statements_of(study.phases.get(kind="judge"))["hypothesis"]["when"].startswith("Not fr")
    assert "Half a step." in freeze_judging(study)["text"]
    later = "hypothesis: It fails.", "margin_reason: Half a step.", "quota_reason: Money."
    found = statements_of(make_study(stating(*later)).phases.get(kind="judge"))
    assert {name: each["when"].split(" on ")[0] for name, each in found.items()} == {
        "hypothesis": "Changed",
        "quota_reason": "Added",
        "margin_reason": "Written before judging opened, and part of the frozen file.",
    }
    make_study(stating(*later[1:]))
    page = admin_client.get("/console/studies/small/phases/judge/frozen/").text
    assert "Removed on" in page and "The frozen file says: <q>It passes.</q>" in page


def test_the_report_gives_both_kinds_of_evidence_quotations_and_its_own_limits():
    paper = "paper: {limitations: <b>Ours, agents: {greedy: A planner., gredy: Misspelt.}}\npool:"
    changes = (
        stating("quota: 50", "primary_comparison: [greedy, reference]"),
        ("pool:", paper),
        ("[reference, greedy]\n  start", "[reference, greedy]\n  recorded: [mine]\n  start"),
    )
    study = make_study(*changes)
    fill(study, Size(20, 8, 8, 8), [0, -1.5, 0])
    add_pairs(study, 20, correct=[0.9, 0.3, 0.5])
    freeze_judging(study)
    willing = Judgment.objects.first().showing.trial.judge
    Participant.objects.filter(pk=willing.pk).update(allows_sharing=True)
    Judgment.objects.update(reason="Private")
    Judgment.objects.filter(showing__trial__judge=willing).update(reason="<i>Public")

    judgments, review = current(study, JUDGMENTS), current(study, REVIEW)
    parts = outline(study, judgments, review, may_edit=True)["parts"]
    page = BeautifulSoup("".join(part.html for part in parts), "html.parser")

    def text(selector):
        return " ".join(page.select_one(selector).text.split())

    assert text("#primary .claim") == "Judges find reference-v1 more human-like than greedy-v1."
    assert text("#other-evidence").startswith(
        "The pairs are secondary and give another answer. Judges find greedy-v1 more "
        "human-like than reference-v1. The difference in strength (log odds), greedy-v1 less "
        "reference-v1, is +"
    )
    assert "<i>Public" in text("#reasons") and "Private" not in page.text
    assert "152 could not be quoted" in text("#reasons")
    assert "A planner." in text("#sources") and "You have described gredy," in text("#sources")
    assert "mine Not known to Lookalike. Lookalike has no record" in text("#agents")
    assert "given no link to them" in text("#availability")
    for said in "No reason was given", "stop once 50 judges had finished", "closed it with 40":
        assert said in text("#rationale")
    for said in (
        "cannot say whether mine was trained",
        "There was no control source",
        "Only 40 of the 50 judges",
        "Ratings and pairs give different answers",
        "<b>Ours",
    ):
        assert said in text("#limitations")
    assert not [word for word in ("Script", "frozen", "reused") if word in text("#limitations")]
    assert source_records(study)[0]["players"] == 8

    amended = make_study(*changes, ("title: A small", "title: Another"))
    assert not outline(amended, judgments, review)["limitations"]


def test_the_detectable_difference_and_the_passable_margin_have_a_power_of_80_percent():
    ends = {"difference_low": -norm.isf(0.025), "difference_high": norm.isf(0.025)}
    ends |= {"difference_low_90": -norm.isf(0.05), "difference_high_90": norm.isf(0.05)}
    agent = ends | {"label": "mine", "is_control": False}
    [row] = precision_of({"ratings": {"sources": {"mine": agent}, "margin": 1}})
    assert norm.sf(norm.isf(0.025) - row["detectable"]) == pytest.approx(0.8)
    assert 2 * norm.cdf(row["passable"] - norm.isf(0.05)) - 1 == pytest.approx(0.8)


def test_the_frame_is_from_the_middle_of_an_agents_clip_that_is_still_there(tmp_path):
    study = make_study()
    fill(study, Size(6, 3, 3, 3), [0, 0])
    assert example_clips(study) and with_frame(example_clips(study)) is None
    Clip.objects.update(file="")
    greys = (Image.new("RGB", (WIDTH, HEIGHT), (6 * at,) * 3) for at in range(32))
    write_mp4(greys, video := tmp_path / "clip.mp4")
    for clip in Clip.objects.all():
        keep_video(clip, video)

    first, second, _ = clips = example_clips(study)
    assert "human" not in {each["source"] for each in clips}
    storage.delete(Clip.objects.get(pk=first["clip"]).file.name)
    shown = with_frame(clips)
    frame = Image.open(io.BytesIO(b64decode(shown["frame"].partition(",")[2])))
    assert shown["clip"] == second["clip"]
    assert frame.getpixel((9, 9))[0] == pytest.approx(6 * 30, abs=3)

    Member.objects.get(clip=second["clip"]).clip_set.delete()
    assert second not in example_clips(study)
