"""Reading a study's data package, by the description that it carries."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from html import escape
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pandas as pd

from lookalike.notebooks.clip_paths import paths_on_show
from lookalike.notebooks.tables import FilePath, Table
from studies.export.cells import unprotected

DESCRIPTOR = "datapackage.json"
NEWEST_FORMAT = 1
MAX_UNPACKED_BYTES = 4_000_000_000
# By the types of a Frictionless table. Times are read as text first.
DTYPES = {"integer": "Int64", "number": "float64", "boolean": "boolean"}
# The key in a frame's `attrs`, which pandas carries through selections and joins.
SETTINGS = "lookalike"
# That of every study whose package names none.
FIRST_INTERVAL = "banerjee"

OF_PARTNERS = "partnerratings"

Folder = Path | zipfile.Path


class Package(Mapping[str, pd.DataFrame]):
    """A study's tables, by name."""

    title: str
    about: dict[str, Any]
    """`study.json`: each version of the design, and when and with what the package was made."""
    results: dict[str, Any]
    """`results.json`: the report's headline figures."""
    codebook: pd.DataFrame
    """The `type` and `description` of each table's columns."""

    def __init__(self, folder: Folder) -> None:
        self.about = _json(folder, "study.json")
        if self.about["format"] > NEWEST_FORMAT:
            raise ValueError("a later release made it. Upgrade Lookalike")
        descriptor, self.results = _json(folder, DESCRIPTOR), _json(folder, "results.json")
        self.title, self._description = descriptor["title"], descriptor["description"]
        self._tables = {each["name"]: _table(folder, each) for each in descriptor["resources"]}
        for name, table in self._tables.items():
            results = self.results.get("live") if name == OF_PARTNERS else self.results
            table.attrs[SETTINGS] = _settings(results or {})
        self.codebook = pd.DataFrame(
            {"table": each["name"], "column": field["name"]}
            | {key: field[key] for key in ("type", "description")}
            for each in descriptor["resources"]
            for field in each["schema"]["fields"]
        ).set_index(["table", "column"])

    @property
    def paths(self) -> pd.DataFrame:
        """What the analysed clips show of their runs, as `compare_paths` takes it."""
        return paths_on_show(self)

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            raise KeyError(f"The package has no table {name}. It has: {', '.join(self)}.")
        return self._tables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def __repr__(self) -> str:
        return f"{self.title}\n{self._description}\n{self._sizes().to_string()}"

    def _repr_html_(self) -> str:
        heading = f"<p><b>{escape(self.title)}</b><br>{escape(self._description)}</p>"
        return heading + self._sizes().to_html()

    def _ipython_key_completions_(self) -> list[str]:
        return list(self)

    def _sizes(self) -> pd.DataFrame:
        shapes = [table.shape for table in self.values()]
        return pd.DataFrame(shapes, list(self), ["rows", "columns"])


def read_package(path: FilePath | bytes | IO[bytes]) -> Package:
    """Reads a study's data package, of this release or an earlier one.

    Columns get their types, with times in UTC and empty cells as missing values. Text loses the `'`
    that kept a spreadsheet from running it. The tables keep the rows that the analysis leaves out,
    so filter on `analysed`, as `analyse` and `rank` do.

    Args:
        path: The ZIP, the folder that it was unpacked to, or the ZIP as bytes or an open file.

    Returns:
        A mapping from each table's name to a data frame, which also has the attributes `paths`,
        `codebook`, `results`, `about` and `title`.

    Raises:
        ValueError: If it is no package, or is damaged.
    """
    path = io.BytesIO(path) if isinstance(path, bytes) else path
    if not (isinstance(path, str | PathLike) or hasattr(path, "read")):
        raise TypeError(f"Expected a package's path, bytes or file, not {type(path).__name__}.")
    name = str(path) if isinstance(path, str | PathLike) else "the file"
    try:
        with ExitStack() as stack:
            return Package(_with_the_descriptor(_root(path, stack)))
    except zipfile.BadZipFile:
        cause = "it is not a ZIP, or is damaged or incomplete"
    except (zlib.error, EOFError, RuntimeError, NotImplementedError):
        cause = "the ZIP is damaged, or has a password"
    except (KeyError, TypeError, AttributeError):
        cause = "its descriptions are not those of a Lookalike study"
    except OSError as error:
        cause = str(error.strerror or error)
    except ValueError as error:
        cause = str(error)
    raise ValueError(f"Cannot read {name} as a data package: {cause}.")


def table_in(given: Table | Package, name: str) -> Table:
    """Of a package, or of the path to its ZIP, the table of this name. Else what was given.

    The ratings of a study in which no clip was rated are those of its live test.
    """
    if isinstance(given, str | PathLike) and Path(given).suffix.lower() == ".zip":
        given = read_package(given)
    if isinstance(given, Package):
        if name == "ratings" and given[name].empty and given.results.get("live"):
            return given[OF_PARTNERS]
        return given.paths if name == "paths" else given[name]
    return given


def settings_of(table: object) -> dict[str, Any]:
    """How its study analysed a table of a package. Empty for any other."""
    found = table.attrs.get(SETTINGS, {}) if isinstance(table, pd.DataFrame) else {}
    # Parquet gives tuples back as lists.
    return {key: tuple(each) if isinstance(each, list) else each for key, each in found.items()}


def _settings(results: dict[str, Any]) -> dict[str, Any]:
    wanted = ("control", "margin", "scale", "interval", "has_humans", "primary")
    contrasts = results.get("pairs", {}).get("contrasts", [])
    primary = next(([each["a"], each["b"]] for each in contrasts if each["primary"]), None)
    given = {key: results[key] for key in wanted if key in results}
    return {"interval": FIRST_INTERVAL, "pair_primary": primary} | given


def _root(path: FilePath | IO[bytes], stack: ExitStack) -> Folder:
    if isinstance(path, str | PathLike):
        path = Path(path).expanduser()
        if path.is_dir() or path.name == DESCRIPTOR:
            return path if path.is_dir() else path.parent
    archive = stack.enter_context(zipfile.ZipFile(path))
    texts = (each for each in archive.infolist() if each.filename.endswith((".csv", ".json")))
    if sum(each.file_size for each in texts) > MAX_UNPACKED_BYTES:
        raise ValueError(f"its tables are over {MAX_UNPACKED_BYTES // 10**9} GB. Unzip it first")
    return zipfile.Path(archive)


def _with_the_descriptor(root: Folder) -> Folder:
    """Unzipping, or zipping again, often adds a folder around it all."""
    if (root / DESCRIPTOR).is_file():
        return root
    inner = [each for each in root.iterdir() if (each / DESCRIPTOR).is_file()]
    if len(inner) > 1:
        raise ValueError(f"it holds {len(inner)} packages. Name one of them")
    if not inner:
        raise ValueError(f"it has no {DESCRIPTOR}")
    return inner[0]


def _opened(folder: Folder, name: str) -> IO[bytes]:
    # A package may come from anyone, and must not name other files of this computer.
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or {"\\", ":"} & {*name}:
        raise ValueError(f"{name} lies outside it")
    if not (folder / name).is_file():
        raise ValueError(f"it lacks {name}")
    return (folder / name).open("rb")


def _json(folder: Folder, name: str) -> Any:
    with _opened(folder, name) as file:
        try:
            return json.load(file)
        except ValueError:
            raise ValueError(f"{name} is damaged") from None


def _table(folder: Folder, resource: dict[str, Any]) -> pd.DataFrame:
    kinds = {field["name"]: field["type"] for field in resource["schema"]["fields"]}
    with _opened(folder, resource["path"]) as file:
        try:
            return _typed(file, kinds)
        except (ValueError, TypeError, KeyError, OverflowError):
            raise ValueError(
                f"{resource['path']} no longer has the columns, types or encoding that it was "
                "exported with. If a spreadsheet saved it, read the original ZIP"
            ) from None


def _typed(file: IO[bytes], kinds: dict[str, str]) -> pd.DataFrame:
    table = pd.read_csv(
        file,
        dtype={name: DTYPES.get(kind, "str") for name, kind in kinds.items()},
        # Someone may well have answered "NA" or "None".
        keep_default_na=False,
        na_values=[""],
        index_col=False,
    )
    for name, kind in kinds.items():
        column = table[name]
        if kind == "datetime":
            table[name] = pd.to_datetime(column, format="ISO8601", utc=True).dt.as_unit("us")
        elif kind == "string":
            table[name] = unprotected(column)
    return table
