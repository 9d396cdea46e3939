"""A study's analysed runs as a heatmap needs them, from the counts that are stored with each.

Finding those runs is the slowest part of a heatmap, so one query answers all that it asks of them.
"""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd
from django.db.models import Case, OuterRef, QuerySet, Subquery, TextField, When
from django.db.models.functions import Cast, Coalesce, Length

from analysis.heatmaps import Table
from replays import counts
from replays.heatmaps import count_places, in_stored_order, kinds_on, record_for
from replays.layers import Stretch, kinds_in
from replays.models import HUMAN, Run, StoredLevel
from replays.paths import BYTES_A_SAMPLE
from studies.counted import SOUND, candidate_runs
from studies.findings import stamp
from studies.findings.mapped_groups import Group
from studies.models import Member, Round, Study

# Making a UUID of each id is slow.
_ID = Cast("pk", TextField())


def mapped_runs(study: Study) -> pd.DataFrame:
    """On every level."""
    played = Round.objects.filter(run=OuterRef("pk")).order_by().values("participant")
    # A run that was played elsewhere has no round, and is in exactly one set.
    named = Member.objects.filter(run=OuterRef("pk")).values("player")[:1]
    person = Coalesce(Cast(Subquery(played), TextField()), named, output_field=TextField())
    columns: dict[str, Any] = {
        "id": _ID,
        "player": Case(When(source=HUMAN, then=person)),
        "source": "source",
        "simulated": "simulated",
        "level": "level",
        "path_bytes": Length("path"),
        "counts": "counts",
    }
    # Of a squad's match only the person's run is analysed.
    if study.design.live:
        columns["seat"] = "match_seat"
    rows = stamp.rows_of(_analysed(study).values_list(*columns.values()))
    runs = pd.DataFrame(rows, columns=list(columns), dtype=object)
    runs["simulated"] = runs["simulated"].astype(bool)
    runs["samples"] = runs.pop("path_bytes").astype(int) // BYTES_A_SAMPLE
    return runs


def played_levels(runs: pd.DataFrame) -> list[dict[str, Any]]:
    """Those with paths, the most played first."""
    played = runs["level"][runs["samples"] > 0].value_counts().to_dict()
    names = (
        StoredLevel.objects.filter(pk__in=played).order_by("name", "pk").values_list("pk", "name")
    )
    levels = [{"level": level, "name": name, "runs": played[level]} for level, name in names]
    return sorted(levels, key=lambda each: -each["runs"])


class LevelRuns:
    """One layer of them. Where stored counts cannot answer, it reads the paths or events."""

    def __init__(self, study: Study, level: StoredLevel, layer: str, runs: pd.DataFrame) -> None:
        self.study, self.level, self.layer = study, level, layer
        self.runs = runs[runs["level"] == level.pk]
        self.of_teams = "seat" in runs and bool(self.runs["seat"].notna().any())
        grids, digests, tallies = set(), [], []
        for each in counts.read(self.runs["counts"].tolist()):
            grids.add(each.get(counts.GRID))
            digests.append(each.get(counts.DIGEST, b""))
            tallies.append(each.get(layer, b""))
        self.runs = self.runs.assign(digest=digests, tallies=tallies)
        # The map under uploaded videos can be exchanged for one of another shape.
        self.is_counted = grids == {counts.grid_of(level.size)}

    def kinds(self) -> set[str]:
        """Of the events that happened."""
        if not self.is_counted:
            return kinds_on(self.level, _analysed(self.study))
        layers = counts.layers_in(counts.read(self.runs["counts"]))
        return {kind for layer in layers for kind in kinds_in(layer)}

    def by_source(self, stretch: Stretch) -> dict[str, Group]:
        """It leaves out runs with under a second in the stretch, and agents' repeats."""
        runs = self.runs.assign(seconds=stretch.seconds_of(self.runs["samples"].to_numpy()))
        if (runs := runs[runs["seconds"] >= 1]).empty:
            return {}
        if not self.is_counted:
            digests = {pk: counts.digest_of(path) for pk, path in self._read("path")}
            runs["digest"] = runs["id"].map(digests)
        runs["player"] = runs["player"].where(runs["player"].astype(bool), runs["id"])
        count = self._stored if self.is_counted and not any(stretch) else self._afresh(stretch)
        return {
            str(source): Group(
                its if source == HUMAN else its.drop_duplicates("digest"),
                count,
                self.layer,
                self.level.size,
            )
            for source, its in runs.groupby("source")
        }

    def _stored(self, runs: pd.DataFrame) -> Table:
        return counts.table_of(runs["tallies"].tolist(), self.level.size)

    def _afresh(self, stretch: Stretch) -> Callable[[pd.DataFrame], Table]:
        rows: dict[str, int] = {}

        def records() -> Iterator[Any]:
            for row, (pk, record) in enumerate(self._read(record_for(self.layer))):
                rows[pk] = row
                yield record

        table = count_places(records(), self.level.size, self.layer, stretch)
        return lambda runs: table[[rows[pk] for pk in runs["id"].tolist()]]

    def _read(self, column: Any) -> Iterator[tuple[Any, ...]]:
        runs = _analysed(self.study).filter(level=self.level)
        return stamp.stream_of(runs.values_list(_ID, column))


def _analysed(study: Study) -> QuerySet[Run]:
    return in_stored_order(candidate_runs(study)).filter(SOUND)
