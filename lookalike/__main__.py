import sys
from importlib import import_module
from pathlib import Path

# `python -m` puts the current folder first, where a researcher's `agents/` would hide ours.
if Path(sys.path[0]) == Path.cwd() != Path(__file__).resolve().parents[1]:
    sys.path.append(sys.path.pop(0))

import_module("lookalike.cli").main()
