"""Importing our packages in a researcher's process, which may well have an `analysis.py`.

Unlike the command's process, this one is theirs, so their `import analysis` must stay theirs.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

NEEDED = ("analysis", "replays", "studies")
OUR_FOLDER = Path(__file__).resolve().parents[2]


@contextmanager
def namesakes_set_aside() -> Iterator[None]:
    """Afterwards, our modules of a taken name live on only in those that imported them."""
    taken = set(filter(_is_taken, NEEDED))
    theirs, path = _take_out(taken), list(sys.path)
    if taken:
        sys.path.insert(0, str(OUR_FOLDER))
    try:
        yield
    finally:
        sys.path[:] = path
        _take_out(taken)
        sys.modules.update(theirs)


def _is_taken(name: str) -> bool:
    if module := sys.modules.get(name):
        return not _is_ours(getattr(module, "__file__", None), name)
    spec = PathFinder.find_spec(name)
    return bool(spec and not _is_ours(spec.origin, name))


def _is_ours(file: str | None, name: str) -> bool:
    return bool(file and Path(file).resolve().parent == OUR_FOLDER / name)


def _take_out(packages: set[str]) -> dict[str, ModuleType]:
    names = [name for name in list(sys.modules) if name.partition(".")[0] in packages]
    return {name: sys.modules.pop(name) for name in names}
