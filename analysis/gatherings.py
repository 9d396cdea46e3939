"""When three or more avatars are together."""

import numpy as np
from numpy.typing import NDArray

from analysis.heatmaps import Grid

LEAST_AVATARS = 3


def gathered(places: Grid, within: float) -> NDArray[np.bool_]:
    """For each moment and avatar, whether it is one of three that are all `within` of each other.

    `places` is indexed by moment, avatar and axis. An avatar that is out of the game is at NaN.
    """
    apart = np.linalg.norm(places[:, :, None] - places[:, None], axis=-1)
    near = (apart <= within) & ~np.eye(places.shape[1], dtype=bool)
    have_a_neighbour_in_common = near @ near
    return np.asarray((near & have_a_neighbour_in_common).any(axis=-1))
