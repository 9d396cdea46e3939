"""A kept result is made again when, and only when, something that it was made from changes."""

import pytest
from django.core import signing
from django.db.models import F, Value
from django.db.models.functions import Replace
from django.utils import timezone

from jobs.models import Job
from replays.models import Clip, Run
from replays.paths import pack
from studies.checklist import checklist
from studies.findings import cached_results, planning, software, stamp
from studies.findings.cached_results import ask, current
from studies.models import Annotation, Judgment, Member, Note, Participant, Trial
from tests.support.console import computed
from tests.support.crowds import crowded_study, enrol, fill_the_rest
from tests.support.studies import make_study, work

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("own_storage"), pytest.mark.on_servers]

POWER = "/console/studies/small/power/?difference=0&trials=12&judge_sd=1&clip_sd=0.5"
POWER += "&judge_by_source_sd=0&player_sd=0"


@pytest.fixture
def study():
    study = crowded_study(players=2, judges=3)
    fill_the_rest(study, "It walks, but stops")
    Note.objects.update(seems="machine-like")
    return study


def is_outdated(study, kind):
    Job.objects.all().delete()
    return ask(study, kind).outdated


def test_a_correction_of_the_same_length_reaches_the_results(study):
    assert "but stops" in current(study, "suspicion")["moments"][0]["text"]
    Note.objects.update(text=Replace("text", Value("but"), Value("bot")))
    assert is_outdated(study, "suspicion")
    assert "bot stops" in current(study, "suspicion")["moments"][0]["text"]


def test_any_change_to_what_a_result_read_outdates_it(study):
    Trial.objects.update(kind="annotation")
    for kind, rows, change in [
        ("judgments", Judgment, {"rating": 6 - F("rating")}),
        ("judgments", Annotation, {"end": 0.75}),
        ("judgments", Member, {"player": "someone"}),
        ("judgments", Participant, {"condition": "other"}),
        ("judgments", Clip, {"end_tick": 31}),
        ("play", Run, {"score": {"collection": 0.5, "completion": 1}}),
        ("heatmaps", Run, {"path": pack([(150, 250, 0)] * 30)}),
    ]:
        current(study, kind)
        assert not is_outdated(study, kind), change
        rows.objects.update(**change)
        assert is_outdated(study, kind), change


def test_what_a_result_did_not_read_leaves_it_standing(study):
    current(study, "judgments")
    Participant.objects.update(seen_at=timezone.now())
    enrol(make_study(("slug: small", "slug: other")), "play", 2)
    assert ask(study, "judgments").job is None


def test_the_software_is_known_by_every_file_of_every_package(settings, tmp_path, monkeypatch):
    assert {"studies", "analysis", "replays"} <= set(software.project().packages)
    monkeypatch.setattr(software, "project", lambda: software.Project("1", ["studies"], ["av>=1"]))
    settings.PACKAGE = tmp_path / "lookalike"
    (tmp_path / "studies").mkdir()
    prints = set()
    for name in "counted.py", "starter.yaml":
        (tmp_path / "studies" / name).write_text("more")
        prints.add(software.fingerprint.__wrapped__())
    assert len(prints) == 2


@pytest.mark.sqlite_only
def test_a_result_of_other_software_is_made_again(study, monkeypatch):
    current(study, "play")
    study.derived.update(content={"wrong": True})
    assert current(study, "play") == {"wrong": True}
    monkeypatch.setattr(software, "fingerprint", lambda: "another")
    assert "runs" in current(study, "play")


def test_a_stamp_that_this_site_did_not_sign_runs_no_query(django_assert_num_queries):
    forged = signing.dumps({'["SELECT 1", []]': ""}, salt="another site")
    with django_assert_num_queries(0):
        assert not stamp.holds(forged)


def test_a_large_study_is_checked_by_a_worker(study, admin_client, monkeypatch):
    monkeypatch.setattr(cached_results, "CHECKED_BY_PAGES_UP_TO", 3)
    url = "/console/studies/small/results/"
    assert not computed(admin_client, url).select("[data-job]")
    study.derived.update(made_at=timezone.now() - cached_results.JUST_CHECKED)
    Participant.objects.filter(excluded_because="speeding").update(excluded_because="asleep")
    assert "Looking for newer data" in admin_client.get(url).text
    page = computed(admin_client, url)
    assert "excluded: asleep" in page.text and not page.select("[data-job]")


@pytest.mark.sqlite_only
def test_power_is_simulated_again_for_a_new_margin(admin_client, monkeypatch):
    def planned(study):
        items = checklist(study.phases.get(kind="judge"))
        return not next(item.problems for item in items if item.name == "Power")

    monkeypatch.setattr(planning, "STUDIES", 3)
    study = make_study(play=None)
    before = computed(admin_client, POWER).select(".card h2")[1].text
    assert planned(study)

    study = make_study(("judge:\n", "judge:\n  margin: 0.2\n"), play=None)
    assert not planned(study)
    assert before not in admin_client.get(POWER).text
    work()
    page = computed(admin_client, POWER)
    assert page.select(".card h2")[1].text != before and "a margin of ±0.2 " in page.text
    assert planned(study)
