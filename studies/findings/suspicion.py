"""Where on a level the judges saw a machine."""

from collections import Counter
from typing import Any

import numpy as np
from django.db.models import Count, F, Q, QuerySet

from analysis.figures import maps as figures
from analysis.suspicion import around, excess, hot_places, place_at
from replays.heatmaps import backdrop_of
from replays.models import StoredLevel
from studies.counted import analysed_showings
from studies.findings.cached_results import Request, computes
from studies.findings.correlates import correlates
from studies.findings.moments import MARKS, Moment, Viewings, place_on
from studies.models import Note, Showing
from studies.naming import source_label

SUSPICION = "suspicion"
NO_PLACES = "No judged clip has a trajectory, or a click that its game can place on the level"


@computes(SUSPICION)
def suspicion(request: Request) -> dict[str, Any]:
    """Its options are `level` (by default the most watched), `source` and `seems`."""
    study, options = request.study, request.options
    watched = analysed_showings(study).exclude(trial__answered_at=None)
    scripted = Q(trial__judge__simulated=True) | Q(member__clip_set__simulated=True)
    found: dict[str, Any] = {
        "correlates": correlates(study),
        "viewings": watched.count(),
        "simulated": watched.filter(scripted).count(),
    }
    tracked = watched.exclude(member__run__path=b"")
    # Without paths, only a click says where a note belongs.
    pathless = watched.exclude(member__run__level__in=tracked.values("member__run__level"))
    clicked = _levels_with_clicks(pathless)
    placed = watched.filter(~Q(member__run__path=b"") | Q(member__run__level__in=clicked))
    by_level = placed.values(level=F("member__run__level"), name=F("member__run__level__name"))
    levels = list(by_level.annotate(viewings=Count("pk")).order_by("-viewings", "name", "level"))
    if not levels:
        lack = NO_PLACES if found["viewings"] else "No clip is judged yet"
        return found | {"statement": f"{lack}, so there is nothing to map."}

    chosen = next((each for each in levels if each["level"] == options.get("level")), levels[0])
    level = StoredLevel.objects.get(pk=chosen["level"])
    showings, by_clicks = placed.filter(member__run__level=level), level.pk in clicked
    stand_ins = Count("pk", filter=Q(member__clip_set__simulated=True))
    tallies = showings.order_by("member__source").values_list("member__source")
    sources = {
        source: source_label(source, simulated, total)
        for source, simulated, total in tallies.annotate(some=stand_ins, total=Count("pk"))
    }
    if source := options.get("source") if options.get("source") in sources else "":
        showings = showings.filter(member__source=source)
    seems = options.get("seems", MARKS[0])
    found |= {"levels": levels, "level": level.pk, "name": level.name, "seems": seems}
    found |= {"sources": sources, "source": source, "by_clicks": by_clicks}
    whose = sources.get(source, "all sources")
    return found | _map(Viewings(showings, level), seems, whose, by_clicks)


def _levels_with_clicks(showings: QuerySet[Showing]) -> list[str]:
    notes = Note.objects.filter(showing__in=showings).exclude(x=None).order_by("pk")
    clicks = list(notes.values_list("showing__member__run__level", "x", "y"))
    levels = StoredLevel.objects.in_bulk(sorted({level for level, _, _ in clicks}))
    return sorted({level for level, x, y in clicks if place_on(levels[level], x, y)})


def moments_at(found: dict[str, Any], x: int, y: int) -> list[Moment]:
    """Those of a result that touch a place. Notes come first, as they have words."""
    place = place_at(x, y, found["size"][0])
    return [moment for moment in found["moments"] if not place.isdisjoint(moment["squares"])]


def _map(viewings: Viewings, seems: str, whose: str, by_clicks: bool) -> dict[str, Any]:
    level, seconds = viewings.level, viewings.seconds_on_show()
    if by_clicks:
        # Nothing says where the player was, so every square is expected to draw as many.
        seconds = np.ones_like(seconds)
    marks, moments, counts = np.zeros(seconds.size), [], Counter[str]()
    for moment, squares in viewings.moments():
        if not len(squares):
            counts["about_both" if moment.get("about_both") else "unplaced"] += 1
            continue
        counts[moment["seems"]] += 1
        if moment["seems"] == seems:
            # However long it is, a stretch is one mark, spread along its way.
            np.add.at(marks, squares, 1 / len(squares))
            ids = {"clip": str(moment["clip"]), "judge": str(moment["judge"])}
            label = source_label(moment["source"], moment["stand_in"], 1)
            moments.append(moment | ids | {"source": label, "squares": np.unique(squares).tolist()})
    found: dict[str, Any] = {
        "counts": {mark: counts[mark] for mark in MARKS},
        "about_both": counts["about_both"],
        "unplaced": counts["unplaced"],
    }
    if not (moments and seconds.any()):
        return found | {"statement": f"There is no {seems} note or stretch on these clips."}

    ratio, on_show = excess(marks.reshape(seconds.shape), seconds), around(seconds)
    # One mark is no pattern.
    places = hot_places(np.where(around(marks.reshape(seconds.shape)) > 1.001, ratio, 1))
    found |= {"size": level.size, "moments": moments, "places": []}
    for x, y in places:
        there = moments_at(found, x, y)
        found["places"].append(
            {
                "x": x,
                "y": y,
                "ratio": float(ratio[y, x]),
                "seconds": None if by_clicks else float(on_show[y, x]),
                "moments": len(there),
                "judges": len({moment["judge"] for moment in there}),
                "said": [moment["text"] for moment in there if moment.get("text")][:3],
            }
        )
    picture, found["lacks_picture"] = backdrop_of(level)
    figure = figures.suspicion(ratio, picture, places)
    title = f"{seems.capitalize()} marks on {level.name}: clips of {whose}"
    about = "Whole clips", f"Marks: {len(moments)}. The hottest places are framed and numbered."
    drawn = figures.captioned(figure, title, *about)
    return found | {"figure": drawn, "aspect": figures.aspect_of(level.size)}
