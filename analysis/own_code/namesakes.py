"""Lets a researcher's `agents/` or `analysis.py` live in one process with ours.

Their folders come last on the path, so they hide nothing. A module of theirs whose name is taken,
by us or by anything but a library, is imported under an alias, and the `import` statements in their
files lead to it. Where no name is taken, Python's importing is left as it is.
"""

import builtins
import re
import sys
import zlib
from collections.abc import Mapping, Sequence
from functools import cache, partial
from importlib import import_module, invalidate_caches
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

OURS = (
    *("lookalike", "console", "lab", "studies", "replays"),
    *("jobs", "agents", "analysis", "scavenge"),
)
# `agents.__all__`, which an adapter's process should not have to import.
PUBLIC = (
    "Agent",
    "AgentError",
    "Parameter",
    "goals",
    "names",
    "play",
    "play_team",
    "versioned_name",
)
_OUR_FOLDER = Path(__file__).resolve().parents[2]

# For the files in each folder of theirs, the folders in which to look, the nearest first.
_searched: dict[Path, list[Path]] = {}
# The files and modules that the operator has named.
_named: set[str] = set()
_plain_import = builtins.__import__


def put_ours_first() -> None:
    """`python -m` and PYTHONPATH can put a folder with namesakes ahead of ours on the path."""
    theirs = [
        entry
        for entry in sys.path
        if (folder := Path(entry).resolve()) != _OUR_FOLDER
        and (folder == Path.cwd() or any(place_in(folder, name) for name in OURS))
    ]
    sys.path[:] = [each for each in sys.path if each not in theirs] + theirs


def search(folders: list[Path], named: str) -> None:
    global _plain_import
    sys.path.extend(str(each) for each in folders if str(each) not in sys.path)
    invalidate_caches()
    _namesake.cache_clear()
    theirs = [each for each in folders if each != _OUR_FOLDER]
    for at, folder in enumerate(theirs):
        _searched[folder] = list(dict.fromkeys([*_searched.get(folder, []), *theirs[at:], *theirs]))
    _named.add(named)
    names = {each.stem for folder in theirs for each in folder.glob("[!.]*")}
    if _Fallback not in map(type, sys.meta_path) and any(
        _namesake(folder, name) for folder in theirs for name in names
    ):
        sys.meta_path.append(_Fallback())
        _plain_import, builtins.__import__ = builtins.__import__, _import


def place_in(folder: Path, name: str) -> Path | None:
    """The package or file that `import name` would find, if the folder came first."""
    if not name.isidentifier():
        return None
    package, file = folder / name, folder / f"{name}.py"
    try:
        if file.is_file() and not (package / "__init__.py").is_file():
            return file
        return package if any(package.glob("*.py")) or any(package.glob("*/__init__.py")) else None
    except OSError:
        return None


def is_hidden(place: Path) -> bool:
    """Whether its plain name leads elsewhere."""
    return place.resolve() not in _places_of(place.stem)


def is_library(name: str) -> bool:
    """One keeps its name: beside their `random.py` or `minigrid.py`, they want the real one."""
    folders = {each.parent.name for each in _places_of(name)}
    return name in sys.stdlib_module_names or bool(folders & {"site-packages", "dist-packages"})


def name_of(place: Path) -> str:
    """The name under which a top-level file or package is imported: its own, if that is free."""
    if place.stem.isidentifier() and not is_hidden(place):
        return place.stem
    # The same in every process, so that a pickle can go from one to another.
    alias = f"{place.stem.replace('.', '_')}_{zlib.crc32(bytes(place)):08x}"
    if alias not in sys.modules:
        _run_as(alias, place)
    return alias


def folder_of(namespace: Mapping[str, Any]) -> Path | None:
    """The folder on the path from which a module came. A library's is never the one above it."""
    file, name = namespace.get("__file__"), namespace.get("__name__")
    return _above(file, name) if isinstance(file, str) and isinstance(name, str) else None


@cache
def _above(file: str, name: str) -> Path | None:
    folders, depth = Path(file).parents, name.count(".") + file.endswith("__init__.py")
    return folders[depth] if depth < len(folders) else None


def _places_of(name: str) -> list[Path]:
    try:
        spec = find_spec(name)
    except ValueError:
        return []
    found = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return [Path(each).resolve() for each in found if each]


@cache
def _namesake(folder: Path, name: str) -> Path | None:
    """What `name` means to the files in `folder`, if that needs an alias."""
    place = next(filter(None, (place_in(each, name) for each in _searched[folder])), None)
    if not (place and is_hidden(place)):
        return None
    # As in Python, a folder without `__init__.py` yields to any package of its name.
    is_mere_folder = place.is_dir() and not _code_of(place).is_file()
    return place if name in OURS or not (is_mere_folder or is_library(name)) else None


def _code_of(place: Path) -> Path:
    return place / "__init__.py" if place.is_dir() else place


def _run_as(alias: str, place: Path) -> None:
    file = _code_of(place)
    spec = ModuleSpec(alias, None, is_package=True)
    spec.submodule_search_locations = [str(place)]
    if file.is_file():
        spec = (
            spec_from_file_location(alias, file, loader=SourceFileLoader(alias, str(file))) or spec
        )
    module = sys.modules[alias] = module_from_spec(spec)
    if place.stem in OURS:
        vars(module)["__getattr__"] = partial(_ours, place)
    try:
        if spec.loader:
            spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[alias]
        raise


def _ours(place: Path, name: str) -> Any:
    """What their `agents` lacks, such as `Agent`, comes from ours."""
    if name.startswith("__") or place_in(place, name):
        raise AttributeError(name)
    if hasattr(ours := import_module(place.stem), name):
        return getattr(ours, name)
    if find_spec(f"{place.stem}.{name}"):
        return import_module(f"{place.stem}.{name}")
    raise AttributeError(f"neither {place} nor Lookalike's `{place.stem}` has '{name}'")


def _import(
    name: str,
    globals: Mapping[str, Any] | None = None,
    locals: Mapping[str, Any] | None = None,
    fromlist: Sequence[str] | None = (),
    level: int = 0,
) -> ModuleType:
    plainly = partial(_plain_import, name, globals, locals, fromlist, level)
    # A list comes from C, as in `pickle`, which then looks for the module under its plain name.
    if level or not globals or isinstance(fromlist, list):
        return plainly()
    top, dot, rest = name.partition(".")
    folder = folder_of(globals)
    if not (folder in _searched and folder and (place := _namesake(folder, top))):
        return plainly()
    if top not in OURS and str(place) == globals["__file__"]:
        return plainly()
    is_ours = top in OURS and rest and not place_in(place, rest.partition(".")[0])
    wants_top = not fromlist or (not rest and "*" not in fromlist)
    if top == "agents" and wants_top:
        if rest:
            import_module(name if is_ours else name_of(place) + dot + rest)
        return _BothAgents(place, not _named.isdisjoint([globals["__file__"], globals["__name__"]]))
    if not is_ours:
        return _plain_import(name_of(place) + dot + rest, globals, locals, fromlist, level)
    ours = plainly()
    # `import replays.games` binds the name `replays`, which must still lead to theirs too.
    return ours if fromlist or place.is_file() else import_module(name_of(place))


class _BothAgents(ModuleType):
    """Runs their `agents` only for a name that it may have, as it can be any script of theirs."""

    def __init__(self, place: Path, is_named: bool) -> None:
        super().__init__("agents")
        vars(self).update(_place=place, _is_named=is_named)

    def __getattr__(self, name: str) -> Any:
        # The file that the operator names is written for us, so its `Agent` is ours.
        if name in PUBLIC and (self._is_named or not self._may_define(name)):
            return getattr(import_module("agents"), name)
        if self._place.is_file() and f"agents.{name}" in sys.modules and not self._may_define(name):
            return sys.modules[f"agents.{name}"]
        try:
            theirs = _plain_import(alias := name_of(self._place), fromlist=(name,))
        except AttributeError as error:
            # Python would take it to mean that there is no such name, and drop the cause.
            raise ImportError(f"{self._place} raised {error!r}") from error
        # In a circle of imports, a module is not yet an attribute of its package.
        inner = sys.modules.get(f"{alias}.{name}")
        return inner if inner and name not in vars(theirs) else getattr(theirs, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(import_module(name_of(self._place)), name, value)

    def _may_define(self, name: str) -> bool:
        file = _code_of(self._place)
        mention = rf"\b{name}\b|import \*".encode()
        return file.is_file() and bool(re.search(mention, file.read_bytes()))


class _Fallback(MetaPathFinder, Loader):
    """Finds their `agents.net` for what imports by name: a pickle, or Gymnasium's entry point."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        top, _, inner = name.partition(".")
        if top in OURS and inner.isidentifier():
            for place in filter(None, (_namesake(folder, top) for folder in _searched)):
                if place_in(place, inner):
                    return ModuleSpec(name, self, loader_state=(place, inner))
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        place, inner = module.__spec__.loader_state
        sys.modules[module.__name__] = import_module(f"{name_of(place)}.{inner}")
