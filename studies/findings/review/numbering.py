"""Ids as small numbers, by which pandas groups several times faster."""

import pandas as pd


def with_numbers_for_ids(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(**{name: pd.factorize(table[name])[0] for name in ("judge", "clip", "set")})
