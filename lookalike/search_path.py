"""Importing this keeps a researcher's `agents/` or `analysis.py` from hiding our packages."""

import sys
from importlib import import_module
from pathlib import Path

# What mends the path is in one of the packages that could be hidden.
given = list(sys.path)
ours, here = str(Path(__file__).resolve().parents[1]), str(Path.cwd())
sys.path[:] = [ours, *(each for each in given if each != here)]
own_code = import_module("analysis.own_code")
sys.path[:] = given
own_code.put_ours_first()
