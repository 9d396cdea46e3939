"""The example study of paths, with its simulated table and short clips."""

import io
import runpy

from django.core.management import call_command

from tests.support.site import ROOT
from tests.support.studies import edited, make_study

SIMULATION = runpy.run_path(str(ROOT / "examples/paths/simulate.py"))
STUDY = edited(("seconds: 10", "seconds: 1"), text=(ROOT / "examples/paths.yaml").read_text())
EDGES = "--edges", 0, 32, 0, 18


def write_walks(folder, players=6):
    """Without the column that marks them as simulated, so that a real study takes them."""
    SIMULATION["table_of"](players).drop(columns="simulated").to_csv(
        folder / "walks.csv", index=False
    )
    SIMULATION["map_of"]("park").save(folder / "park.png")
    return folder / "walks.csv"


def import_paths(table, *options):
    call_command("importpaths", "paths", table, *options, stdout=(out := io.StringIO()))
    return out.getvalue()


def imported(table, *changes, options=()):
    study = make_study(*changes, play=None, text=STUDY)
    import_paths(table, *options)
    return study
