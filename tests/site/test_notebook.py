"""The example notebook, in a real kernel, beside a researcher's own modules."""

import json
import shutil
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.site import ROOT

FOLDER = ROOT / "examples/notebook"
FIRST_CELL = f"""
import json, sys
sys.path.append({str(ROOT)!r})
import lookalike, studies
assert "numpy" not in sys.modules and "rank" in dir(lookalike)
"""
LAST_CELL = """
import analysis, studies
assert analysis.theirs and studies.theirs and "django.conf" not in sys.modules
print(json.dumps({
    "ratings": verdicts["difference_low"].dropna().to_dict(),
    "pairs": ranking["strength"].to_dict(),
    "groups": sorted(groups.index.unique("group")),
    "auc": compared.loc["greedy-v1", "auc_low"],
    "simulated": bool(study["participants"]["simulated"].all()),
}))
"""


def test_the_notebook_runs_and_gives_the_figures_of_its_studys_report(tmp_path):
    notebook = nbformat.read(FOLDER / "tour.ipynb", as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    first, last = map(nbformat.v4.new_code_cell, [FIRST_CELL, LAST_CELL])
    notebook.cells = [first, *notebook.cells, last]
    shutil.copy(FOLDER / "simulated-study.zip", tmp_path)
    for name in "analysis.py", "studies.py":
        (tmp_path / name).write_text("theirs = True")
    (home := tmp_path / "home").mkdir()
    env = {
        "HOME": str(home),
        "IPYTHONDIR": str(tmp_path / "ipython"),
        "OPENBLAS_NUM_THREADS": "1",
        # Without plotly.js in the outputs.
        "PLOTLY_RENDERER": "plotly_mimetype",
    }
    NotebookClient(notebook, timeout=300).execute(cwd=tmp_path, env=env)

    assert list(home.iterdir()) == []
    outputs = [output for cell in code for output in cell.outputs]
    assert [each.text for each in outputs if each.output_type == "stream"] == []
    assert sum("application/vnd.plotly.v1+json" in each.data for each in outputs) == 3
    assert any("marked as simulated" in each.data.get("text/html", "") for each in outputs)
    found = json.loads(last.outputs[0].text)
    with zipfile.ZipFile(FOLDER / "simulated-study.zip") as package:
        report = json.loads(package.read("results.json"))
    del report["ratings"]["human"]
    assert found["ratings"] == pytest.approx(
        {name: row["difference_low"] for name, row in report["ratings"].items()}
    )
    assert found["pairs"] == pytest.approx(
        {name: row["strength"] for name, row in report["pairs"]["sources"].items()}
    )
    assert (found["groups"], found["simulated"]) == (["Often", "Seldom"], True)
    assert found["auc"] > 0.5
