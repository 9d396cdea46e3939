"""An objective for `tune`, which looks for raiders that make every game a close call:

lookalike tune patroller --challenge defend --objective examples/close_call.py:close_call \
    --vary guard_speed guard_fire_rate extra_raiders
"""

import pandas as pd


def close_call(runs: pd.DataFrame) -> float:
    """Lowest when the shelter stands with three hits to spare, and nobody falls."""
    off_the_mark = (runs["shelter_health"] - 3).abs() + 5 * (1 - runs["completion"])
    return float((off_the_mark + 0.5 * runs["falls"]).mean())
