"""Looking at every file of an import. Nothing is stored here."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BufferedIOBase
from typing import cast

from analysis import tables
from analysis.pictures import Edges
from replays.games.registry import UPLOADS
from replays.models import HUMAN, StoredLevel
from replays.uploads import UploadError, maps, videos
from replays.uploads.trajectories import Trajectories, first_not_in_pixels
from studies.models import Study
from studies.pool.uploads.files import Files
from studies.pool.uploads.manifest import PROBLEMS_TOLD, Entry, Level, refuse_all


@dataclass(frozen=True)
class Video:
    entry: Entry
    digest: str
    original: videos.Original
    level: StoredLevel
    path: bytes
    first_move: float | None


class Checker:
    def __init__(self, study: Study, files: Files, start: int, seconds: int) -> None:
        self._study, self._files, self._window = study, files, (start, seconds)
        self._levels: dict[Level, StoredLevel] = {}
        self._tables: dict[str, Trajectories] = {}
        # The entry that first used each video and each run.
        self._users: dict[object, Entry] = {}
        self._originals: dict[str, videos.Original] = {}
        # By the level's hash.
        self.pictures: dict[str, bytes] = {}

    def read_shared(self, entries: list[Entry]) -> None:
        """Maps and tables come first: a fault in one is told once, and before any slow decoding."""
        # The first place of each fault.
        places: dict[str, str] = {}
        broken = set()
        for entry in entries:
            if (entry.level, entry.table) in broken:
                continue
            try:
                if entry.level not in self._levels:
                    self._levels[entry.level] = self._level(entry.level)
                if entry.table and entry.table not in self._tables:
                    with self._files.open(entry.table) as file:
                        content = file.read(tables.MAX_BYTES + 1)
                    self._tables[entry.table] = Trajectories(content, entry.table, entry.height)
                if entry.table and not self._levels[entry.level].edges:
                    raise UploadError(
                        "a trajectory needs a picture of its level. "
                        f"Add {entry.level.name or 'map'}.png, or name one in a column 'map'."
                    )
            except (UploadError, tables.TableError) as error:
                places.setdefault(str(error), entry.place)
                broken.add((entry.level, entry.table))
        refuse_all([f"{place}: {fault}" for fault, place in places.items()])

    def videos(self, entries: Iterable[Entry]) -> list[Video]:
        checked, problems = [], []
        for entry in entries:
            try:
                checked.append(self._video(entry))
            except UploadError as error:
                problems.append(f"{entry.place}: {error}")
                if len(problems) == PROBLEMS_TOLD:
                    problems.append("Later rows were not checked.")
                    break
        if problems:
            raise UploadError("\n".join(problems))
        refuse_all(list(_wrong_units(checked)))
        return checked

    def table_notes(self) -> list[str]:
        """How each table was taken. A mistyped run would otherwise lose its rows unnoticed."""
        notes = []
        for name, table in self._tables.items():
            notes += table.notes
            if unused := [run for run in table.runs if (name.casefold(), run) not in self._users]:
                notes.append(
                    f"Runs in {name} that belong to no video of this manifest: {len(unused)}, "
                    f"such as '{unused[0][:40]}' in row {table.first_row(unused[0])}."
                )
        return notes

    def _video(self, entry: Entry) -> Video:
        with self._files.open(entry.file) as file:
            videos.check_size(file, entry.file)
            digest = hashlib.file_digest(cast(BufferedIOBase, file), "sha256").hexdigest()
            self._use(digest, entry, "video")
            if digest not in self._originals:
                self._originals[digest] = videos.examine(file, entry.file, *self._window)
        original, level = self._originals[digest], self._levels[entry.level]
        if not entry.table:
            return Video(entry, digest, original, level, b"", None)
        table = self._tables[entry.table]
        run = table.run_named(entry.run, entry.file)
        self._use((entry.table.casefold(), run), entry, "trajectory")
        path = table.path(run, Edges(*level.edges), level.size, original["seconds"])
        return Video(entry, digest, original, level, path, table.first_move(run))

    def _use(self, key: object, entry: Entry, what: str) -> None:
        first = self._users.setdefault(key, entry)
        if first is not entry and not first.source == entry.source != HUMAN:
            raise UploadError(
                f"{entry.file} has the same {what} as {first.file} ({first.place}). "
                "Only the runs of one agent can be identical."
            )

    def _level(self, level: Level) -> StoredLevel:
        """Without a picture, a level stays as an earlier import left it."""
        key = hashlib.sha256(f"{self._study.group}/{level.name.casefold()}".encode()).hexdigest()
        stored = StoredLevel.objects.filter(pk=key[:16]).first()
        stored = stored or StoredLevel(hash=key[:16], game=UPLOADS, name=level.name)
        by_name = (f"{level.name or 'map'}{ending}" for ending in maps.ENDINGS)
        if not (name := level.map or next(filter(self._files.has, by_name), "")):
            if stored.edges and not _agrees(level, Edges(*stored.edges)):
                raise UploadError("to change a level's coordinates, bring its picture again.")
            return stored
        with self._files.open(name) as file:
            picture = maps.read_picture(file, name)
        left, right, low, high = level.bounds or (0, picture.width, 0, picture.height)
        stored.edges = [left, high, right, low] if level.y_up else [left, low, right, high]
        stored.columns, stored.rows = picture.grid
        self.pictures[stored.pk] = picture.png
        return stored


def _wrong_units(checked: list[Video]) -> Iterator[str]:
    """Paths in a game's own units, on a level whose manifest has never given its bounds."""
    moving: dict[Level, list[Video]] = {}
    for video in checked:
        if video.first_move is not None and not video.entry.level.bounds:
            moving.setdefault(video.entry.level, []).append(video)
    for together in moving.values():
        level, paths = together[0].level, [video.path for video in together]
        if (at := first_not_in_pixels(paths, Edges(*level.edges), level.size)) is not None:
            entry = together[at].entry
            yield (
                f"{entry.place}: taken as pixels, the path in {entry.table} stays in one small "
                "part of the map. Give x_min, x_max, y_min and y_max in the manifest: the "
                "coordinates of the picture's edges, in the table's units."
            )


def _agrees(level: Level, edges: Edges) -> bool:
    bounds = (edges.left, edges.right, *sorted([edges.top, edges.bottom]))
    return level.bounds in (None, bounds) and (edges.top > edges.bottom or not level.y_up)
