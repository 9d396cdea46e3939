"""From a table of positions to the path that a run of our own game would have."""

from collections.abc import Sequence
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from analysis.cells import fold
from analysis.pictures import Edges
from analysis.trajectories import UnknownHeight, read_positions
from replays.paths import SAMPLES_PER_SECOND, pack_tiles, unpack
from replays.uploads import UploadError

# The share of a picture's sides that paths in metres or tiles reach when they are taken as pixels.
CORNER = 0.25
# A path that is this many times shorter than its video is timed in minutes.
TOO_SHORT = 30


class Trajectories:
    """One table's runs. Each is its rows of t, x and y, in order of time."""

    def __init__(self, content: bytes, name: str, height: str = "") -> None:
        try:
            points, self.notes = read_positions(content, name, height)
        except UnknownHeight as error:
            raise UploadError(
                f"{error} Add a column height to the manifest, with y (as in Unity) or z (as in "
                "Unreal), or remove the height's column from the table."
            ) from None
        self.name = name
        self._runs = points.groupby("run")

    @property
    def runs(self) -> list[str]:
        return list(map(str, self._runs.indices))

    def first_row(self, run: str) -> int:
        return int(self._runs.get_group(run).index.min())

    def run_named(self, name: str, video: str) -> str:
        """Without a name, the run that is named as the video is, or else the table's only one."""
        path, runs = PurePosixPath(video), self._runs.indices
        names = [name] if name else [video, path.name, path.stem]
        if found := [fold(each) for each in names if fold(each) in runs]:
            return found[0]
        if not name and len(runs) == 1:
            return str(next(iter(runs)))
        if "" in runs:
            raise UploadError(f"{self.name} has no column run in which to find '{name}'.")
        raise UploadError(
            f"{self.name} has no rows whose run is '{names[-1]}'. "
            f"Name the run of {video} as {self.name}#RUN."
        )

    def path(self, run: str, edges: Edges, grid: tuple[int, int], video_seconds: float) -> bytes:
        points = self._points(run)
        t = points["t"].to_numpy()
        if t[-1] > video_seconds * 1.1 + 2 or 0 < t[-1] < video_seconds / TOO_SHORT:
            raise UploadError(
                f"{self.name}, row {points.index[-1]}: the run lasts {t[-1]:g} s, and its video "
                f"{video_seconds:g} s. Give t in seconds, and each episode its own name in the "
                "column run."
            )
        x = (points["x"] - edges.left) / (edges.right - edges.left)
        y = (points["y"] - edges.top) / (edges.bottom - edges.top)
        if (off := ~(x.between(0, 1) & y.between(0, 1))).any():
            row = off[off].index.min()
            low, high = sorted([edges.top, edges.bottom])
            raise UploadError(
                f"{self.name}, row {row}: ({points['x'][row]:g}, {points['y'][row]:g}) is off the "
                f"map, where x is {edges.left:g} to {edges.right:g} and y is {low:g} to {high:g}. "
                "For other coordinates, give x_min, x_max, y_min and y_max in the manifest."
            )
        times = np.arange(int(t[-1] * SAMPLES_PER_SECOND + 1e-6) + 1) / SAMPLES_PER_SECOND
        shares = np.column_stack([np.interp(times, t, x), np.interp(times, t, y)])
        return pack_tiles(shares * grid, grid)

    def first_move(self, run: str) -> float | None:
        points = self._points(run)
        moved = (points[["x", "y"]] != points[["x", "y"]].iloc[0]).any(axis=1)
        return round(float(points["t"][moved].iloc[0]), 3) if moved.any() else None

    def _points(self, run: str) -> pd.DataFrame:
        points = self._runs.get_group(run)
        return points.assign(t=points["t"] - points["t"].iloc[0])


def first_not_in_pixels(paths: Sequence[bytes], edges: Edges, grid: tuple[int, int]) -> int | None:
    """Which of a level's moving paths is too small to be in the pixels of its picture, if any.

    One agent may well turn on the spot, so paths are judged together, except in the very corner.
    """
    if edges.left or min(edges.top, edges.bottom):
        return None
    squares = [unpack(path)[:, :2] for path in paths]
    together = np.concatenate(squares)
    corner = (grid[0] * CORNER, grid[1] * CORNER)
    if (np.ptp(together, axis=0) < 1).all() or _in_a_corner(together, corner, grid):
        return 0
    return next((at for at, each in enumerate(squares) if _in_a_corner(each, (1, 1), grid)), None)


def _in_a_corner(squares: np.ndarray, size: Sequence[float], grid: tuple[int, int]) -> bool:
    """The origin is at the top left, or at the bottom left where y points up."""
    right, bottom = squares.max(axis=0)
    return bool(right < size[0] and min(bottom, grid[1] - squares[:, 1].min()) < size[1])
