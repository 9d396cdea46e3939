"""Numbers, names and empty cells in a table of strings, as people and programs write them."""

import re
import unicodedata

import numpy as np
import pandas as pd

from analysis.tables import TableError

# What R, pandas, JavaScript, Excel, SPSS and typists put where there is nothing.
_NOTHING = ("", "NA", "<NA>", "N/A", "#N/A", "NaN", "null", "#NULL!", "None", "undefined", ".", "-")
EMPTY = {spell(word) for word in _NOTHING for spell in (str, str.lower, str.upper, str.title)}
# Also as pandas saves a column with gaps, and as Excel does in German, French and Spanish.
YES = ("true", "t", "yes", "y", "x", "1", "1.0", "wahr", "vrai", "verdadero")
NO = ("false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso")

_ONE_COMMA = r"[-+]?[1-9]\d{0,2},\d{3}"
_ONE_POINT = r"[-+]?[1-9]\d{0,2}\.\d{3}"
# Surely grouped: by a mark that is never decimal, or with another mark further on.
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[\s'\u2019]\d{3}|[.,]\d{3}[.,]\d)(?:[\s'\u2019.,]?\d)*")
_MINUS = "\N{MINUS SIGN}"


def is_empty(column: pd.Series) -> pd.Series:
    return column.isin(EMPTY)


def says(table: pd.DataFrame, column: str, words: tuple[str, ...]) -> pd.Series:
    """False throughout if there is no such column."""
    return _cells(table, column).str.lower().isin(words)


def neither_yes_nor_no(table: pd.DataFrame, column: str) -> pd.Series:
    return ~says(table, column, YES + NO) & ~is_empty(_cells(table, column))


def _cells(table: pd.DataFrame, column: str) -> pd.Series:
    return table.get(column, pd.Series("", table.index))


def fold(name: str) -> str:
    """The same for names that look alike: in another case, or with accents as macOS stores them."""
    return unicodedata.normalize("NFKC", name).casefold()


def folded(column: pd.Series) -> pd.Series:
    return column.map({name: fold(name) for name in column.unique()}).astype(str)


def with_stray_stop(column: pd.Series) -> pd.Series:
    """Where a name is another of its column with a full stop added, and so probably a slip."""
    names = folded(column)
    return names.isin([f"{name}." for name in names.unique() if name])


def numbers(column: pd.Series) -> pd.Series:
    """A column of `read_table` as floats, with decimal points or commas. Empty cells give NaN."""
    cells = column[~is_empty(column)]
    values = pd.to_numeric(cells, errors="coerce").astype(float)
    if values.isna().any():
        values = pd.to_numeric(_plain(cells), errors="coerce").astype(float)
    if (wrong := ~np.isfinite(values)).any():
        raise refusal(cells[wrong], "is not a number")
    return values.reindex(column.index)


def number_columns(table: pd.DataFrame) -> pd.DataFrame:
    """As `numbers`. Beside decimal commas, or in a column with 950, 1.234 probably means 1234."""
    found = pd.DataFrame({name: numbers(column) for name, column in table.items()})
    commas = [name for name, column in table.items() if "," in "".join(column.to_numpy())]
    for name, column in table.items():
        pointed = ~is_empty(column) & column.str.contains(".", regex=False)
        sizes = found[name].abs()
        dwarfed = sizes[~pointed].max() > 10 * sizes[pointed].max()
        if (
            (commas or dwarfed)
            and pointed.any()
            and column[pointed].str.fullmatch(_ONE_POINT).all()
        ):
            sign = (
                f"{commas[0]} has decimal commas" if commas else "the others are whole and larger"
            )
            cause = f"may have a thousands separator, since {sign}. Save the numbers without one"
            raise refusal(column[pointed], cause)
    return found


def refusal(cells: pd.Series, cause: str) -> TableError:
    """Names the first of these cells."""
    place = f"{cells.attrs.get('file', 'The table')}, row {cells.index[0]}"
    return TableError(f"{place}: {cells.name} '{cells.iloc[0][:40]}' {cause}.")


def _plain(cells: pd.Series) -> pd.Series:
    """With decimal points and ASCII signs."""
    signed = cells.str.replace(_MINUS, "-", regex=False)
    commas = signed[signed.str.fullmatch(r"[-+]?\d*,\d+(?:[eE][-+]?\d+)?")]
    points = signed[signed.str.fullmatch(r"[-+]?\d*\.\d+(?:[eE][-+]?\d+)?")]
    grouped = signed.str.fullmatch(_GROUPED)
    commas_may_group = len(commas) > 0 and commas.str.fullmatch(_ONE_COMMA).all()
    if commas_may_group and (len(points) or grouped.any()):
        grouped |= signed.index.isin(commas.index)
    if grouped.any():
        raise refusal(cells[grouped], "has a thousands separator. Save the numbers without one")
    if commas_may_group:
        cause = "may have a decimal comma or a thousands separator. Use a decimal point or none"
        raise refusal(commas, cause)
    if len(commas) and len(points):
        cause = f"has a point, and row {commas.index[0]} a comma"
        raise refusal(points, f"{cause}. Use one decimal mark, and no thousands separator")
    return signed.str.replace(",", ".", regex=False)
