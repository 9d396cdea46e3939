"""A study's analysed runs as a heatmap needs them, from the counts that are stored with each.

Finding those runs is the slowest part of a heatmap, so one query answers all that it asks of them.
"""

from typing import Any

import pandas as pd
from django.db.models import Case, OuterRef, QuerySet, Subquery, TextField, When
from django.db.models.functions import Cast, Coalesce, Length

from replays import counts
from replays.games.registry import game_named
from replays.heatmaps import RUN_COLUMNS, Counts, count_places, in_stored_order, kinds_on
from replays.layers import Stretch, kinds_in
from replays.models import HUMAN, Run, StoredLevel
from replays.paths import BYTES_A_SAMPLE, SAMPLES_PER_SECOND
from studies.counted import SOUND, candidate_runs
from studies.findings import stamp
from studies.models import Member, Study


def mapped_runs(study: Study) -> pd.DataFrame:
    """On every level."""
    # A run that was played elsewhere has no round, and is in exactly one set.
    named = Subquery(Member.objects.filter(run=OuterRef("pk")).values("player")[:1])
    columns: dict[str, Any] = {
        # Making a UUID of each id is slow.
        "id": Cast("pk", TextField()),
        "player": Coalesce(
            Cast("round__participant", TextField()),
            Case(When(source=HUMAN, then=named)),
            output_field=TextField(),
        ),
        "source": "source",
        "simulated": "simulated",
        "level": "level",
        "seat": "match_seat",
        "path_bytes": Length("path"),
        "counts": "counts",
    }
    rows = stamp.rows_of(_analysed(study).values_list(*columns.values()))
    runs = pd.DataFrame(rows, columns=list(columns), dtype=object)
    runs["simulated"] = runs["simulated"].astype(bool)
    runs["seconds"] = runs.pop("path_bytes").astype(int) // BYTES_A_SAMPLE / SAMPLES_PER_SECOND
    return runs


def played_levels(runs: pd.DataFrame) -> list[dict[str, Any]]:
    """Those with paths, the most played first."""
    played = runs["level"][runs["seconds"] > 0].value_counts().to_dict()
    names = (
        StoredLevel.objects.filter(pk__in=played).order_by("name", "pk").values_list("pk", "name")
    )
    levels = [{"level": level, "name": name, "runs": played[level]} for level, name in names]
    return sorted(levels, key=lambda each: -each["runs"])


class LevelRuns:
    """Where stored counts cannot answer, it reads the paths and events instead."""

    def __init__(self, study: Study, level: StoredLevel, runs: pd.DataFrame) -> None:
        self.study, self.level = study, level
        self.runs = runs[runs["level"] == level.pk]
        # Of a squad's match only the person's run is analysed.
        self.of_teams = bool(study.design.live and self.runs["seat"].notna().any())
        self.stored = counts.read(self.runs["counts"].tolist())
        # The map under uploaded videos can be exchanged for one of another shape.
        grids = {each.get(counts.GRID) for each in self.stored}
        self.is_counted = grids == {counts.grid_of(level.size)}

    def kinds(self) -> set[str]:
        """Of the events that happened."""
        if not self.is_counted:
            return kinds_on(self.level, _analysed(self.study))
        return {kind for layer in counts.layers_in(self.stored) for kind in kinds_in(layer)}

    def count(self, layer: str, stretch: Stretch) -> Counts:
        """Gives what `count_places` does."""
        if any(stretch) or not self.is_counted:
            is_played_here = game_named(self.level.game).Settings
            player = "round__participant" if is_played_here else "memberships__player"
            return count_places(_analysed(self.study), self.level, layer, stretch, player)
        kept = self._kept()
        tallies = [self.stored[row].get(layer, b"") for row in kept]
        runs = self.runs.take(kept).reset_index(drop=True)
        runs["player"] = runs["player"].where(runs["player"].astype(bool), runs["id"])
        return Counts(runs[RUN_COLUMNS], counts.table_of(tallies, self.level.size))

    def _kept(self) -> list[int]:
        """The rows that last a second, and repeat no agent's path."""
        firsts: dict[object, int] = {}
        runs = zip(self.runs["source"].tolist(), self.runs["seconds"].tolist(), strict=True)
        for row, (source, seconds) in enumerate(runs):
            if seconds >= 1:
                identity = row if source == HUMAN else (source, self.stored[row][counts.DIGEST])
                firsts.setdefault(identity, row)
        return list(firsts.values())


def _analysed(study: Study) -> QuerySet[Run]:
    return in_stored_order(candidate_runs(study)).filter(SOUND)
