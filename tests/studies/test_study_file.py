import pytest
from django.core.management import CommandError, call_command

from studies.design.parsing import MAX_BYTES, StudyError, parse_design
from studies.design.schema import Design
from studies.models import Study
from tests.support.studies import STUDY, Visitor, edited, make_study

CLEAN = parse_design(STUDY.encode())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title:", "titel:", "line 2: titel: unknown field; did you mean 'title'?"),
        ("title: A small study\n", "", "line 1: expected a field named 'title'"),
        ("slug: small", "slug: a b", "line 1: slug: expected only lower-case letters"),
        ("slug: small", "slug: a\nslug: b", "line 2: slug is given twice; it is also on line 1"),
        ("slug: small", "format: 2\nslug: a", "line 1: format: this release of Lookalike reads"),
        ("seconds: 5", "seconds: soon", "line 15: play.steps[3].seconds: expected a valid integer"),
        ("seconds: 5", "seconds: 900", "expected at most 300, not '900'"),
        ("type: play", "type: race", "line 12: play.steps[3].type: expected one of 'instructions'"),
        ("house-01", "castle", "line 13: play.steps[3].levels: expected a .txt file or one of"),
        ("greedy", "os.system", "line 19: pool.agents: there is no agent 'os.system'"),
        ("greedy", "reference-v1", "the source 'reference-v1' is used 2 times"),
        ("start: 1", "start: 5", "line 20: pool.start: the runs of 'play' last 5 s, too short"),
        (
            "[Yes, No]",
            "[Yes]",
            "line 9: play.steps[1].questions[1].options: expected at least 2 in this list",
        ),
        ("    - type: debrief\n      text: Well played.\n", "", "exactly one debrief"),
        ("Well played.", "You are #1", "line 17: YAML would drop a part of this text"),
        ("Well played.", "!Thanks a lot", "line 17: YAML would drop a part of this text"),
        ("Well played.", "*Thanks*", "must be in quotes"),
        ("title: ", "title:\xa0", "not with tabs or no-break spaces"),
        ("Well played.", "Well\vplayed", "line 17: remove the invisible character U+000B"),
        ("Well played.", r'"\U00110000"', "names no character"),
        ("Well played.", r'"\UFFFFFFFF"', "names no character"),
        ("  text: We", "\ttext: We", "line 4: this is not valid YAML"),
        ("A small study", "A study: small", "line 2: this is not valid YAML"),
    ],
)
def test_a_problem_names_its_place_and_what_was_expected(old, new, message):
    with pytest.raises(StudyError) as caught:
        parse_design(edited((old, new)).encode())
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "content",
    [
        STUDY.replace("\n", "\r\n").encode("utf-8-sig"),
        STUDY.encode("utf-16"),
        f"# My study\n\n---\n{STUDY}\n\n".encode(),
        edited(("title", "Title"), ("type: play", "TYPE: Play"), ("greedy", "Greedy")).encode(),
        edited(("start: 1", "start: 1\n  Sets per player: 2\n  sets:")).encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_design(content):
    assert parse_design(content) == CLEAN


def test_a_study_that_could_never_be_judged_is_refused():
    with pytest.raises(StudyError, match=r"6 trials needs a set of its own, .* allow only 5"):
        parse_design(
            edited(("play:\n", "play:\n  quota: 5\n"), ("trials: 1", "trials: 6")).encode()
        )


def test_text_is_kept_as_it_was_typed():
    design = parse_design(edited(("[Yes, No]", "[no, 007, 1.10, true, 2020-01-01]")).encode())
    assert design.play.steps[0].questions[0].options == ["no", "007", "1.10", "true", "2020-01-01"]


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9))


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"- a",
        b"\xff\x00\xfe",
        b"#" * (MAX_BYTES + 1),
        b"a: " + b"[" * 900,
        b"a: &a [*a]",
        BOMB.encode(),
        b"? [a]\n: b",
    ],
    ids=lambda content: repr(content[:12]),
)
def test_what_is_no_study_is_refused(content):
    with pytest.raises(StudyError):
        parse_design(content)


def test_a_stored_design_reads_back_the_same():
    assert Design.model_validate(CLEAN.model_dump(mode="json", exclude_none=True)) == CLEAN


@pytest.mark.django_db(transaction=True)
def test_loadstudy_stores_a_draft_or_nothing(tmp_path):
    path = tmp_path / "study.yaml"
    with pytest.raises(CommandError, match="Cannot read"):
        call_command("loadstudy", path)
    path.write_text(edited(("trials: 1", "trials: 0")))
    with pytest.raises(CommandError, match="line 27"):
        call_command("loadstudy", path)
    assert not Study.objects.exists()

    path.write_text(STUDY)
    call_command("loadstudy", path)
    assert [phase.state for phase in Study.objects.get().phases.all()] == ["draft", "draft"]


def test_once_a_study_is_open_an_amendment_may_change_only_wording_and_unopened_judging(db):
    make_study(play=None)
    assert make_study(("seconds: 5", "seconds: 6"), play=None).version.number == 2
    earlier = Visitor(make_study(), "play").consent().participant
    with pytest.raises(StudyError, match=r"frozen: play.steps.1.questions.1.text, pool.start\."):
        make_study(("Do you play?", "Do you?"), ("start: 1", "start: 2"))

    wording = ("A small study", "Renamed"), ("Fetch things.", "Fetch."), ("We store", "We keep")
    study = make_study(*wording, ("trials: 1", "trials: 2"))
    later = Visitor(study, "play").consent().participant
    assert (study.title, earlier.version.number, later.version.number) == ("Renamed", 3, 4)
