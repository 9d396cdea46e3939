"""How a value is spelled in a table."""

import math
import re
from datetime import datetime

import pandas as pd

# A spreadsheet runs a cell that starts with one of these as a formula.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
NUMBER = re.compile(r"[+-][0-9]+(\.[0-9]+)?")


def cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case datetime():
            return value.isoformat(timespec="seconds")
        case list():
            return cell(";".join(value))
        case float():
            return "" if math.isnan(value) else repr(float(value)).removesuffix(".0")
        case str() if value.startswith(FORMULA_STARTS) and not NUMBER.fullmatch(value):
            return "'" + value
    return str(value)


def unprotected(column: pd.Series) -> pd.Series:
    """Texts as they were before `cell` kept a spreadsheet from running them."""
    guarded = column[column.str.startswith(tuple("'" + start for start in FORMULA_STARTS))].str[1:]
    guarded = guarded[~guarded.str.fullmatch(NUMBER.pattern)]
    return column.mask(column.index.isin(guarded.index), guarded)
