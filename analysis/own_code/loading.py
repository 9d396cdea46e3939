"""From `path/to/file.py:Class` or a dotted path to the class, or to the reason why not."""

import re
import traceback
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from analysis.own_code import namesakes

_BY_FILE = re.compile(r"(?P<file>.+\.py)\s*(?::+\s*(?P<name>[^:/\\]*))?", re.IGNORECASE)


class LoadError(Exception):
    """Its message gives the cause, and reads on from "... cannot be loaded: "."""


def load(origin: str) -> Any:
    by_file = _BY_FILE.fullmatch(origin.strip())
    file = _existing(by_file["file"]) if by_file else None
    folders = list(dict.fromkeys([*([file.parent, _root(file)] if file else []), Path.cwd()]))
    try:
        namesakes.search(folders, str(file) if file else re.sub(r"[.:]\w+$", "", origin))
        if not (by_file and file):
            return resolve_name(origin.strip())
        module = _imported(file)
    except (Exception, SystemExit) as error:
        reason = f"{type(error).__name__}: {error!s:.300}{_place(error, folders)}"
        raise LoadError(reason + _hint(error, origin, folders)) from error
    return _member(module, by_file["name"], by_file["file"])


def _existing(typed: str) -> Path:
    file = Path(typed).expanduser()
    # The file itself may be a link, whose name and siblings are those that were meant.
    file = file.parent.resolve() / file.name
    if not file.is_file():
        raise LoadError(f"there is no file {file}")
    return file


def _root(file: Path) -> Path:
    """The folder from which the file is imported: above the packages that hold it."""
    folder = file.parent
    while folder.name.isidentifier() and (
        (folder / "__init__.py").is_file() or (folder == file.parent and folder.name == "agents")
    ):
        folder = folder.parent
    return folder


def _imported(file: Path) -> ModuleType:
    root = _root(file)
    top, *rest = file.relative_to(root).parts
    inner = [Path(each).stem for each in rest if each != "__init__.py"]
    return import_module(".".join([namesakes.name_of(root / top), *inner]))


def _member(module: ModuleType, name: str | None, file: str) -> Any:
    classes = [
        key
        for key, value in vars(module).items()
        if isinstance(value, type) and value.__module__ == module.__name__
    ]
    if not name:
        # An agent, an adapter or an environment has a base class, which a helper often lacks.
        likely = [each for each in classes if vars(module)[each].__bases__ != (object,)] or classes
        raise LoadError(f"name the class, as in {file}:{likely[-1] if likely else 'MyClass'}")
    try:
        return attrgetter(name)(module)
    except AttributeError:
        has = ", ".join(classes) or "no class"
        raise LoadError(f"the file has no {name}; it defines {has}") from None


def _place(error: BaseException, folders: list[Path]) -> str:
    """The last line of the researcher's own that ran."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if namesakes.folder_of(frame.f_globals) in folders:
            return f" ({frame.f_code.co_filename}, line {line})"
    return ""


def _hint(error: BaseException, origin: str, folders: list[Path]) -> str:
    if not isinstance(error, ImportError | AttributeError):
        return ""
    is_dotted = not _BY_FILE.fullmatch(origin.strip())
    top = re.split(r"[.:]", origin if is_dotted else error.name or "")[0]
    for place in filter(None, (namesakes.place_in(folder, top) for folder in folders)):
        if top in namesakes.OURS and is_dotted and namesakes.is_hidden(place):
            return f". Lookalike has its own `{top}`: name yours by file, as path/to/file.py:Class"
        if top not in namesakes.OURS and namesakes.is_library(top):
            return f". {place} is hidden by an installed module of the same name: rename it"
    return ""
