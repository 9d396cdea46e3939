import io
import json
import zipfile

import openpyxl
import pytest

from studies.design.parsing import parse_design
from studies.design.phases import JudgePhase
from studies.design.schema import Design
from studies.export import sharing
from studies.export.codebook import codebook
from studies.export.package import write_package
from studies.export.scope import Scope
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


def test_what_is_withheld_is_only_what_was_meant_to_be():
    """A new field or column of text is withheld until it is named as shared, or named here."""
    assert Design.model_fields.keys() == sharing.DESIGN.keys()
    withheld = JudgePhase.model_fields.keys() - sharing.DESIGN["judge"]
    assert withheld == {"completion_code", "recruiter", "not_after"}
    columns = [name for table in codebook().values() for name in sharing.withheld_columns(table)]
    assert columns == ["completion_code"]
