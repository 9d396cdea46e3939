import io
import json
import zipfile

import openpyxl
import pytest

from studies.design.parsing import parse_design
from studies.design.phases import JudgePhase
from studies.design.schema import Design
from studies.design.sharing import SHARED, mask_of
from studies.export import sharing
from studies.export.codebook import codebook
from studies.export.package import write_package
from studies.export.scope import Scope
from studies.models import Participant
from tests.support.crowds import enrol
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db

PLAY = (
    "play:\n",
    "play:\n  not_after: [earlier]\n"
    "  recruiter: {type: prolific, codes: {completed: C0DE1, screened_out: C0DE2}}\n",
)
JUDGE = (
    "judge:\n",
    "judge:\n  completion_code: PAYME\n"
    "  recruiter: {redirect: 'https://panel.example/done?key=S3CRET'}\n",
)
TYPED = (
    ("Well played.", "Your code is C0DE1."),
    ("Well judged.", "Your code is PAYME."),
    (
        "consent:",
        "languages: [en, de]\ntranslations:\n"
        "  - {text: Your code is C0DE1., de: Ihr Code ist C0DE1.}\n"
        "  - {text: Your code is PAYME., de: Ihr Code ist PAYME.}\nconsent:",
    ),
)
SECRETS = ["C0DE1", "C0DE2", "C0DE3", "PAYME", "S3CRET", "panel.example", "not_after"]


def package_and_text(study, **options):
    write_package(Scope(study, **options), file := io.BytesIO())
    package = zipfile.ZipFile(file)
    book = openpyxl.load_workbook(io.BytesIO(package.read("tables.xlsx")))
    texts = [package.read(name).decode() for name in package.namelist() if "xlsx" not in name]
    return package, "".join(texts) + str([list(sheet.values) for sheet in book])


def test_no_version_keeps_a_code_or_a_way_back_and_the_design_still_loads():
    make_study(PLAY, JUDGE, *TYPED, play=None)
    study = make_study(PLAY, JUDGE, *TYPED, ("C0DE2", "C0DE3"), play=None)
    enrol(study, "judge", 1, simulated=False)
    assert all(each in package_and_text(study)[1] for each in SECRETS)

    package, text = package_and_text(study, for_sharing=True)
    assert [each for each in SECRETS if each in text] == []
    assert json.loads(package.read("study.json"))["versions"].keys() == {"1", "2"}
    design = parse_design(package.read("study.yaml"))
    assert design.play.steps[-1].text == "Your code is [code]."
    assert (design.pool, design.judge.judging) == (study.design.pool, study.design.judge.judging)


def test_a_code_is_hidden_however_it_was_typed_but_a_plain_word_is_not():
    codes = ("completed: C0DE1, screened_out: C0DE2", "completed: PLAY_7, screened_out: DONE")
    mask = mask_of([make_study(PLAY, codes, JUDGE, play=None).design])
    for typed in "PLAY_7", "play_7", "PLAY\\_7", "DONE", "panel.example/done?key=S3CRET&id=7":
        assert mask(f"Well done! ({typed})") == "Well done! ([code])"
    assert mask("DISPLAY_7, PLAY_77") == "DISPLAY_7, PLAY_77"


def test_what_researchers_noted_and_what_people_quoted_stays_out():
    contact = ("consent:", "contact: Quote C0DE1 to be paid\nconsent:")
    study = make_study(PLAY, contact, play=None)
    stays, _ = enrol(study, "judge", 2, simulated=False)
    stays.answers.create(step="questionnaire", question="why", value="I got C0DE1")
    Participant.objects.exclude(pk=stays.pk).update(excluded_because="by hand: jane@example.org")
    study.sets.create(dropped_because="J. Smith on screen", dropped_by_hand=True)
    private = ["C0DE1", "jane@", "Smith"]
    assert all(each in package_and_text(study)[1] for each in private)
    text = package_and_text(study, for_sharing=True)[1]
    assert [each for each in private if each in text] == []
    assert "I got [code]" in text


def test_the_pre_registration_holds_no_code_and_an_older_one_is_pointed_out(admin_client):
    make_study(("slug: small", "slug: earlier"))
    phase = make_study(PLAY, JUDGE, *TYPED).phases.get(kind="play")
    url = "/console/studies/small/phases/play/frozen/"
    frozen = admin_client.get(f"{url}?download").text
    assert [each for each in SECRETS if each in frozen] == []
    assert Design.model_validate(json.loads(frozen)["design"]).pool == phase.study.design.pool
    assert "holds a completion code" not in admin_client.get(url).text
    phase.registration["text"] = json.dumps({"design": phase.study.version.content})
    phase.save()
    assert "holds a completion code" in admin_client.get(url).text


def test_what_is_withheld_is_only_what_was_meant_to_be():
    """A new field or column of text is withheld until it is named as shared, or named here."""
    assert Design.model_fields.keys() == SHARED.keys()
    withheld = JudgePhase.model_fields.keys() - SHARED["judge"]
    assert withheld == {"completion_code", "recruiter", "not_after", "max_paid"}
    columns = [name for table in codebook().values() for name in sharing.withheld_columns(table)]
    assert columns == ["completion_code", "recruiter", "name_in_table", "survey_key"]
