import io
import json
import re
import threading
import zipfile
from datetime import timedelta

import frictionless
import openpyxl
import pytest
from bs4 import BeautifulSoup
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone
from openpyxl.utils.escape import unescape

from replays.models import Run
from replays.paths import unpack
from scavenge import recording_file
from scavenge.level_file import parse_level
from scavenge.recording import verify
from studies.design.parsing import parse_design
from studies.export import workbook as sheets
from studies.export.codebook import codebook
from studies.export.package import write_package
from studies.export.scope import Scope
from studies.export.tables import builders
from studies.models import Participant, Take, Trial
from studies.versions import store_design
from tests.support.crowds import crowded_study, enrol, fill_the_rest
from tests.support.site import ROOT, tables_in
from tests.support.studies import Visitor, exported, exported_table, make_study, work

pytestmark = pytest.mark.django_db

OF_A_LIVE_TEST = ["matches", "seats", "partnerratings", "partneranswers"]
PAGE = "/console/studies/small/exports/"
TEXT = '=SUM(A1), "é"\rand\nmore'


def package_of(study, **options):
    write_package(Scope(study, **options), file := io.BytesIO())
    return zipfile.ZipFile(file)


def column(rows, name):
    return {row[name] for row in rows} - {""}


def assert_valid(package, folder):
    package.extractall(folder)
    report = frictionless.validate(folder / "datapackage.json")
    assert report.valid, report.flatten(["taskNumber", "message"])[:5]
    assert len(report.tasks) == len(codebook())

    # The rules of Psych-DS.
    about = json.loads(package.read("dataset_description.json"))
    assert (about["@context"], about["@type"]) == ("https://schema.org/", "Dataset")
    assert about["name"] and about["description"]
    headers = set()
    for path in (folder / "data").iterdir():
        assert re.fullmatch(r"[a-z]+-[a-zA-Z0-9]+_data\.csv", path.name)
        headers |= set(path.read_text("utf-8").splitlines()[0].split(","))
    assert headers == {each["name"] for each in about["variableMeasured"] if each["description"]}
    assert all(entry.file_size for entry in package.infolist())


@pytest.fixture
def full():
    study = crowded_study(players=4, judges=4)
    fill_the_rest(study, TEXT)
    # One who only speaks cannot mark a clip, so this judge types.
    Take.objects.filter(
        speaker=Take.objects.exclude(trial=None).latest("created_at").speaker
    ).delete()
    ordered = Trial.objects.exclude(choice=None).last()
    Trial.objects.filter(pk=ordered.pk).update(kind="lineup")
    for showing in ordered.showings.all():
        place = 1 if showing == ordered.choice.showing else 2
        ordered.showings.filter(pk=showing.pk).update(answer={"place": place})
    run = Scope(study).runs.first()
    Run.objects.filter(pk=run.pk).update(measures=run.measures | {"of another game": 1})
    return study


def test_an_empty_study_is_a_valid_package(tmp_path):
    assert_valid(package_of(make_study(play=None)), tmp_path)


def test_a_full_study_is_valid_and_described_and_its_text_stays_text(full, tmp_path):
    package = package_of(full, with_clips=True, with_audio=True)
    assert_valid(package, tmp_path)
    tables = tables_in(package.fp)
    assert [name for name in codebook() if not tables[name]] == [*OF_A_LIVE_TEST, "surveys"]
    for name, build in builders().items():
        assert set(build(Scope(full))) == set(codebook()[name].columns), name
    described = package.read("codebook.md").decode()
    for table in codebook().values():
        for name, (kind, meaning) in table.columns.items():
            assert meaning and f"| `{name}` | {kind} | {meaning} |" in described

    cells = {cell for rows in tables.values() for row in rows for cell in row.values()}
    assert {cell for cell in cells if "SUM" in cell} == {"'" + TEXT}
    assert column(tables["codings"], "coder") == {"1", "2"}
    assert {(row["unit"], row["reason"]) for row in tables["exclusions"]} == {
        ("participant", "speeding"),
        ("set", "a name on screen"),
        ("set", "its player was excluded"),
    }
    listed = {row["file"] for rows in tables.values() for row in rows if row.get("file")}
    assert listed == {name for name in package.namelist() if re.match(r"(?!data)\w+/", name)}
    heard = {row["take"] for row in tables["takes"] if row["file"]}
    assert heard == {str(take.pk) for take in Take.objects.filter(speaker__allows_audio=True)}
    assert not [name for name in package_of(full).namelist() if name.endswith((".mp4", ".ogg"))]


def test_excel_gets_the_tables_with_their_accents_and_runs_no_text(full, monkeypatch):
    def opened():
        return openpyxl.load_workbook(io.BytesIO(package_of(full).read("tables.xlsx")))

    book, tables = opened(), exported(full)
    assert book.sheetnames == list(builders())
    for sheet in book:
        header, *rows = sheet.values
        assert list(header) == list(codebook()[sheet.title].columns)
        assert len(rows) == len(tables[sheet.title])
    names, first = book["ratings"][1:2]
    cells = {name.value: cell for name, cell in zip(names, first, strict=True)}
    assert (unescape(cells["reason"].value), cells["reason"].data_type) == (TEXT, "s")
    assert cells["rating"].value == int(tables["ratings"][0]["rating"])
    assert cells["simulated"].value is True

    monkeypatch.setattr(sheets, "MOST_CELLS", 10)
    assert "Import data/table-ratings_data.csv" in opened()["ratings"]["A1"].value


def test_the_time_spent_on_each_step_is_exported(monkeypatch):
    study, start = make_study(), timezone.now()

    def at(seconds):
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(seconds=seconds))
        return player

    player = Visitor(study, "play")
    at(0).consent()
    at(4).submit()
    at(12.5).submit(**{"q-gaming": "Yes"})
    at(15).reload()
    at(20).submit()
    rows = [
        (row["step"], row["position"], row["seconds"]) for row in exported_table(study, "steps")
    ]
    assert rows == [("questionnaire", "1", "12.5"), ("instructions", "2", "7.5"), ("play", "3", "")]

    # As for someone who was under way before these times were kept.
    Participant.objects.update(left_steps_at={})
    at(50).play()
    assert column(exported_table(study, "steps"), "seconds") == set()


def test_a_column_without_a_description_is_refused(monkeypatch):
    study, plain = make_study(), builders()["participants"]
    enrol(study, "play", 1, simulated=False)
    monkeypatch.setitem(builders(), "participants", lambda scope: plain(scope).assign(height=2))
    with pytest.raises(LookupError, match="lacks height of participants"):
        exported(study)


def test_open_sharing_holds_no_trace_of_the_others(full, tmp_path):
    package = package_of(full, for_sharing=True, with_clips=True, with_audio=True)
    assert_valid(package, tmp_path)
    whole, shared = exported(full), tables_in(package.fp)
    others = {row["participant"] for row in whole["participants"] if row["allows_sharing"] < "t"}
    sets = {row["set"] for row in whole["sets"] if row["player"] in others}
    runs = {row["run"] for row in whole["clips"] if row["set"] in sets}
    clips = {row["clip"] for row in whole["clips"] if row["player"] in others}
    trials = {
        row["trial"] for row in whole["showings"] if {row["set"], row["judge"]} & (sets | others)
    }
    takes = {row["take"] for row in whole["takes"] if {row["trial"], row["run"]} & (trials | runs)}
    assert (len(others), len(sets), len(runs), len(clips)) == (2, 2, 8, 2)

    workbook = zipfile.ZipFile(io.BytesIO(package.read("tables.xlsx")))
    parts = [(each, name) for each in (package, workbook) for name in each.namelist()]
    everything = "".join(name + each.read(name).decode("latin-1") for each, name in parts)
    secrets = {*others, *sets, *runs, *clips, *trials, *takes, "PAYME", "first-coder"}
    assert [each for each in secrets if each in everything] == []
    assert shared["ratings"] == [row for row in whole["ratings"] if row["trial"] not in trials]
    left_out = json.loads(package.read("study.json"))["left_out"]
    for name in "participants", "runs", "sets", "ratings", "choices":
        assert left_out[name] == len(whole[name]) - len(shared[name]) > 0
    assert "| participants | 2 |" in package.read("README.md").decode()


def test_a_run_can_be_replayed_from_the_package_to_its_trajectory_and_events():
    study = make_study()
    Visitor(study, "play").play_through()
    work(leave=["build-set"])
    package = package_of(study)
    tables = tables_in(package.fp)
    [run], [level] = tables["runs"], tables["levels"]
    levels = [parse_level(package.read(level["file"]).decode(), level["level"])]
    world = verify(recording_file.loads(package.read(run["file"]), levels))

    path = [[float(row[name]) for name in "txy"] for row in tables["trajectories"]]
    assert [t for t, _, _ in path] == [index / 10 for index in range(51)]
    assert [xy for _, *xy in path] == unpack(Run.objects.get().path)[:, :2].tolist()
    assert [row["event"] for row in tables["events"]] == [each.kind for each in world.events]
    [half] = [row for row in tables["events"] if row["event"] == "half"]
    assert [float(half[name]) for name in "txy"] == pytest.approx(path[25], abs=0.02)


@pytest.mark.parametrize(
    "path",
    [*sorted(ROOT.glob("examples/*.yaml")), ROOT / "lookalike/demo/demo.yaml"],
    ids=lambda path: path.stem,
)
def test_the_frozen_study_file_loads_to_the_same_design(path):
    design = parse_design(path.read_bytes(), path.parent)
    for slug in design.pool.reuse if design.pool else []:
        store_design(parse_design((path.parent / f"{slug}.yaml").read_bytes(), path.parent))
    study = store_design(design)
    assert parse_design(package_of(study).read("study.yaml")) == study.design


def test_the_pilot_is_exported_apart_and_marked(tmp_path):
    study = crowded_study(players=2, judges=2)
    study.sets.update(simulated=False)
    judge = Participant.objects.filter(phase__kind="judge").first()
    Participant.objects.filter(pk=judge.pk).update(pilot=True, simulated=False)
    package = package_of(study.as_pilot())
    assert_valid(package, tmp_path)
    assert column(tables_in(package.fp)["showings"], "judge") == {str(judge.pk)}
    assert str(judge.pk) not in column(exported_table(study, "showings"), "judge")
    assert "the pilot's data" in package.read("README.md").decode()


@pytest.mark.django_db(transaction=True)
def test_tables_are_of_one_moment_while_others_write(monkeypatch):
    study, answers = make_study(), builders()["answers"]

    def take_part():
        enrol(study, "play", 1, simulated=False)[0].answers.create(question="age", value=30)
        connection.close()

    def interrupted(scope):
        (other := threading.Thread(target=take_part)).start()
        other.join()
        return answers(scope)

    with monkeypatch.context() as patch:
        patch.setitem(builders(), "answers", interrupted)
        tables = exported(study)
    assert tables["participants"] == tables["answers"] == []
    assert len(exported(study)["answers"]) == 1


def links(client, query=""):
    page = BeautifulSoup(client.get(PAGE + query).text, "html.parser")
    return [link["href"] for link in page.select("#exports a")]


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
def test_a_worker_builds_exports_that_are_listed_logged_and_deleted(admin_client):
    study = crowded_study(players=3, judges=1)
    admin_client.post(PAGE, {"for_sharing": "on"})
    admin_client.post(PAGE, {"report": ""})
    assert links(admin_client) == []
    work()
    report, data = links(admin_client)
    assert "participants: 1, runs: 8" in admin_client.get(PAGE).text
    assert b"<title>A small study" in b"".join(admin_client.get(report))
    response = admin_client.get(data)
    assert re.search(r'"small-open-[-\d]+\.zip"', response["Content-Disposition"])
    assert tables_in(io.BytesIO(b"".join(response))) == exported(study, for_sharing=True)
    assert study.log.filter(action="exported").count() == 2
    admin_client.post(data + "delete/")
    assert (links(admin_client), admin_client.get(data).status_code) == ([report], 404)


def test_an_export_during_judging_is_an_early_look(admin_client, tmp_path):
    study = make_study()
    admin_client.post(PAGE)
    work()
    [data] = links(admin_client)
    study.phases.update(state="open")
    assert "Results are hidden" in admin_client.get(data).text
    assert admin_client.get(data + "?pilot").status_code == 404

    call_command("exportstudy", "small", tmp_path / "pilot.zip", "--pilot")
    assert not study.log.filter(action="looked-early")
    call_command("exportstudy", "small", "--report", tmp_path / "report.html")
    assert study.log.filter(action="looked-early").count() == 1
    assert "<title>A small study" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name a file"),
        (["missing/out.zip"], "Cannot write"),
        (["--report", "out.html", "--open-sharing"], "covers everyone"),
    ],
)
def test_the_command_says_what_is_wrong(arguments, message, tmp_path, monkeypatch):
    make_study()
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CommandError, match=message):
        call_command("exportstudy", "small", *arguments)
    assert list(tmp_path.iterdir()) == []
