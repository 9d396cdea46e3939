"""The ends of a rating scale.

They set the margin, so a code for no answer that is taken for a rating could make any agent pass.
A code is therefore told by where it lies, however often it is used, and by which clips get it.
"""

import re

import numpy as np
import pandas as pd

from analysis.ratings.use import Use, Values
from analysis.tables import TableError

Scale = tuple[float, float]

# Up to here, a scale is a row of buttons and not a slider.
SHORT = 11
# No survey has more codes than this on one side of its scale.
MOST_CODES = 5
# 8, 9, 77, 98, 999, 99.9 and the like, with either sign.
CUSTOMARY_CODE = re.compile(r"-?(?:[89]|9+[678]|([5-9])\1+|9+\.9+)")
# Counted from 0, these tops give an unusual scale. From 1 they give a usual one.
TOPS_FROM_ONE = (2, 5, 7, 11)
# The share of the human clips' ratings past which 0 is hardly a judgment.
TOO_MANY_ZEROS = 0.4
# Sliders end at these, however few of the ratings come near.
SLIDER_ENDS = (0, 1, 10, 50, 100)


def checked_scale(ratings: pd.Series, scale: Scale, name: str) -> Scale:
    if (outside := ~ratings.between(*scale)).any():
        raise TableError(
            f"{name}, row {outside.idxmax()}: the rating {ratings[outside].iloc[0]:g} is off the "
            f"scale of {scale[0]:g} to {scale[1]:g}. If it stands for no answer, give --missing "
            f"{ratings[outside].iloc[0]:g}; if not, correct it or --scale."
        )
    return scale


def inferred_scale(table: pd.DataFrame, human: str, name: str) -> Scale:
    """The range of the ratings, unless one of its ends could be a code."""
    ratings, used = table["rating"], np.unique(table["rating"])
    of_humans = ratings[table["source"] == human]
    if not len(used):
        return 0, 0
    use = Use(table)
    for suspects in (
        _far_codes(used),
        np.concatenate([-_strays(-used[::-1])[::-1], _strays(used)]),
        _heaped_codes(ratings),
        _negative_codes(used),
        _unless_used_as_ratings(_high_codes(used), used, use),
        use.surely_codes(_ends(used)),
        _unless_used_as_ratings(_zero_code(used, of_humans), used, use),
    ):
        if len(suspects):
            raise _doubt(ratings, suspects, name)
    # No scale starts at 2.
    buttons = (used % 1 == 0).all() and used[-1] <= SHORT
    return float(min(used[0], 1) if buttons else used[0]), float(used[-1])


def ambiguous_end(scale: Scale) -> str:
    """A warning for the usual scales that a shorter one with a code would look just like."""
    low, high = scale
    if low == 0 and 1 < high <= SHORT:
        return "0 is taken as the lowest rating. If it stands for no answer, give --missing 0."
    if (low, high) == (1, 6):
        return "6 is taken as the highest rating. If it stands for no answer, give --missing 6."
    return ""


def _far_codes(used: Values) -> Values:
    """99 is a rating only where the others come near it, as on a slider."""
    customary = np.array([bool(CUSTOMARY_CODE.fullmatch(f"{each:.10g}")) for each in used])
    if not len(rest := used[~customary]):
        return used
    reach = np.ptp(rest) / 3
    return np.extract((used < min(rest[0] - reach, 0)) | (used > rest[-1] + reach), used)


def _heaped_codes(ratings: pd.Series) -> Values:
    """On a slider, 99 is no likelier than the points just below it, unless it is a code."""
    counts = ratings.value_counts()
    usual = counts[(counts.index > 85) & (counts.index < 96)].to_numpy().max(initial=2)
    heaped = counts[counts > max(5 * usual, len(ratings) / 20)].index
    return np.intersect1d(heaped, [96.0, 97.0, 98.0, 99.0])


def _strays(used: Values) -> Values:
    """A few high values, further from the rest than those are wide, or well past a slider."""
    in_percent = used[-1] == 100 and (used % 5 == 0).all()
    for count in range(1, 0 if in_percent else MOST_CODES + 1):
        rest, top = used[:-count], used[-count:]
        if len(rest) <= max(count, 2):
            break
        apart = (top[0] - rest[-1]) / np.ptp(rest)
        past_a_slider = len(rest) > SHORT and apart > 1 / 4 and abs(top[-1]) not in SLIDER_ENDS
        if past_a_slider or (top[0] > 5 and apart > 1):
            return top
    return used[:0]


def _negative_codes(used: Values) -> Values:
    """Negative ratings belong to a scale that reaches about as far on both sides of 0."""
    negative, low, high = used[used < 0], used[0], used[-1]
    slider = (len(negative) > MOST_CODES and low < -9) or (negative % 1 != 0).any()
    buttons = -5 <= low <= -2 and high <= 1 - low and (low >= -3 or low + 1 in used)
    wide_steps = low < -1 and high == -low and len(set(np.diff(used))) == 1
    return used[:0] if slider or buttons or wide_steps else negative


def _high_codes(used: Values) -> Values:
    """8 and 9 follow a scale of seven points, and other codes follow an unused point."""
    high = used[-1]
    if high in (8, 9):
        return used[np.isin(used, (8, 9))]
    unused_points = high - used[-2] - 1 if len(used) > 1 else 0
    # On a scale to 10, a small study can easily miss a point.
    apart = 5 < high <= SHORT and unused_points >= (2 if high == 10 else 1)
    return used[-1:] if apart else used[:0]


def _zero_code(used: Values, of_humans: pd.Series) -> Values:
    if used[0] != 0 or not 1 < used[-1] <= SHORT or used[1] < 1:
        return used[:0]
    apart = used[1] >= 2 and used[-1] < 10
    doubtful = apart or used[-1] in TOPS_FROM_ONE or (of_humans == 0).mean() > TOO_MANY_ZEROS
    return used[:1] if doubtful else used[:0]


def _unless_used_as_ratings(suspects: Values, used: Values, use: Use) -> Values:
    cleared = len(suspects) and (np.diff(used) <= 1).all() and use.surely_ratings(suspects)
    return suspects[:0] if cleared else suspects


def _ends(used: Values) -> list[Values]:
    """The highest values and the lowest, one to a few of them, which leave at least two."""
    counts = range(1, min(MOST_CODES, len(used) - 2) + 1)
    return [end for count in counts for end in (used[-count:], used[:count])]


def _doubt(ratings: pd.Series, suspects: Values, name: str) -> TableError:
    suspect = ratings.isin(suspects)
    first, others = ratings[suspect].iloc[0], ratings[~suspect]
    cause = "is the kind of number that stands for no answer"
    if len(others):
        relation = "lies far from" if (others - first).abs().min() > 1 else "may not belong with"
        cause = f"{relation} the others, which run from {others.min():g} to {others.max():g}"
    codes = " ".join(f"{each:.10g}" for each in suspects)
    return TableError(
        f"{name}, row {suspect.idxmax()}: the rating {first:g} {cause}. If it is a code for no "
        f"answer, give --missing {codes}. If it is a rating, give --scale LOW HIGH."
    )
