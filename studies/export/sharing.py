"""The text that the tables of a package for open sharing may hold. Any other is left empty."""

import pandas as pd

from studies.design.sharing import Mask
from studies.export.codebook import Table

# Numbers, times and truth values are all shared.
NAMES = {
    *("participant", "player", "judge", "run", "set", "clip", "trial", "take", "id", "unit"),
    *("phase", "condition", "factor", "group", "step", "question", "check", "kind", "trial_type"),
    *("source", "challenge", "goal", "level", "level_hash", "edges", "order", "purpose", "file"),
    *("state", "flags", "problem", "device", "part", "rooms", "event", "items"),
    *("from_study", "turned_away", "excluded_because", "dropped_because", "dropped_source"),
    *("left", "right", "winner", "left_clip", "right_clip"),
    *("seems", "origin", "about", "name", "game", "measure", "film", "instrument"),
    *("same_run", "left_same_run", "right_same_run"),
    *("match", "draw", "partner", "partner_source", "left_out", "outcome"),
}
# In which someone may have quoted a completion code.
WORDS = {"answer", "reason", "note", "heard", "description", "value"}


def withheld_columns(table: Table) -> list[str]:
    text = (name for name, column in table.described if column.type == "string")
    return [name for name in text if name not in NAMES | WORDS]


def shared_rows(table: Table, frame: pd.DataFrame, mask: Mask) -> pd.DataFrame:
    masked = {
        str(name): pd.Series(
            [mask(v) if isinstance(v, str) else v for v in values], values.index, object
        )
        for name, values in frame.items()
        if name in WORDS
    }
    return frame.assign(**dict.fromkeys(withheld_columns(table)) | masked)
