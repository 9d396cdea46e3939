"""A comparison of paths as JSON data, as text, and as what a page shows."""

import io
from typing import Any

from PIL import Image

from analysis.automatic_judge import PROXY
from analysis.figures import automatic_judge
from analysis.figures import maps as figures
from analysis.figures.style import source_colours
from analysis.heatmaps import MOST_TIME
from analysis.paths.comparing import Comparison, Level
from analysis.pictures import underlay_uri

FORMAT = 1
UNIT = "% of the time"
TELLS_TOLD = 5
SIMULATED = "Simulated: the table says that a program made up its people."

Data = dict[str, Any]


def as_data(found: Comparison) -> Data:
    table = found.sources.astype(object).where(found.sources.notna(), None)
    sources = {
        source: row
        | {"statement": _statement(found, str(source)), "reason": judged.get("reason")}
        | {"judged_runs": judged.get("runs"), "measures": judged.get("measures", [])}
        for source, row in table.to_dict("index").items()
        for judged in [found.judged[str(source)]]
    }
    levels = [
        {
            "level": level.name,
            "edges": level.ground.edges._asdict(),
            "cell": level.ground.cell,
            "maps": _with_lists(level.maps),
            "differences": _with_lists(level.differences),
        }
        for level in found.levels
    ]
    about = {"format": FORMAT, "human": found.human, "simulated": found.simulated, "proxy": PROXY}
    return about | {"notes": found.notes, "sources": sources, "levels": levels}


def _with_lists(maps: dict[str, Data]) -> Data:
    return {name: each | {"grid": each["grid"].round(4).tolist()} for name, each in maps.items()}


def as_text(found: Comparison) -> str:
    runs = ", ".join(f"{count:,} of {source}" for source, count in found.sources["runs"].items())
    lines = [f"Runs: {runs}.", *[SIMULATED] * found.simulated, *found.notes]
    for source, judged in found.judged.items():
        lines += ["", _statement(found, source)]
        tells = [each for each in judged.get("measures", []) if each["gives_away"]]
        lines += ["What gives it away (its median, then the people's):"] * bool(tells)
        line = "  {label}: {direction}, {agent_median:.3g} against {target_median:.3g}"
        lines += [line.format(**each) for each in tells[:TELLS_TOLD]]
        lines += [f"  and {len(tells) - TELLS_TOLD} more"] * (len(tells) > TELLS_TOLD)
    for level in (each for each in found.levels if each.differences):
        on = f" on {level.name}" if level.name else ""
        lines += ["", f"Heatmaps{on}, in cells of {level.ground.cell:.3g}, against the people's:"]
        lines += [f"  {source}: {_outcome(each)}" for source, each in level.differences.items()]
    return "\n".join([*lines, "", PROXY])


def _outcome(difference: Data) -> str:
    if difference["p"] is None:
        return f"not tested. {difference['untested']}"
    words = "differs" if difference["p_holm"] < 0.05 else "is not shown to differ"
    return f"{words} (Holm-adjusted p = {difference['p_holm']:.3f})"


def _statement(found: Comparison, source: str) -> str:
    judged = found.judged[source]
    if source != found.human:
        return judged.get("statement") or f"{source} was not judged. {judged['reason']}"
    people = "Simulated people" if found.simulated else "People"
    if "reason" in judged:
        return f"{people} were not compared with each other. {judged['reason']}"
    figure = "AUC {auc:.2f} (95% interval {low:.2f} to {high:.2f})".format(**judged)
    if judged["low"] <= 0.5 <= judged["high"]:
        return f"{people} against other people come out at chance, as they should: {figure}."
    return (
        f"{people} against other people do not come out at chance: {figure}. So the other "
        "intervals may be too narrow. Check that each person has one name under player."
    )


def as_page(found: Comparison) -> Data:
    """For the template `report/paths.html`."""
    colours = source_colours(list(found.judged))
    named = {
        source: {"label": source + " (simulated)" * (found.simulated and source == found.human)}
        | {"colour": colour}
        for source, colour in colours.items()
    }
    sources = []
    for source, row in as_data(found)["sources"].items():
        judged = found.judged[source]
        drawn = automatic_judge.figures(judged) if "measures" in judged else {}
        sources.append(
            row | named[source] | {"figures": {k: f.to_json() for k, f in drawn.items()}}
        )
    notes = [SIMULATED] * found.simulated + found.notes
    levels = [_level(level, named, found.human) for level in found.levels]
    return {"sources": sources, "levels": levels, "notes": notes, "proxy": PROXY}


def _level(level: Level, named: dict[str, Data], human: str) -> Data:
    ground, name = level.ground, level.name or "the map"
    image = Image.open(io.BytesIO(ground.picture.png)) if ground.picture else None
    picture = underlay_uri(image or Image.new("L", (1, 1), 225))
    maps, differences = [], []
    ceiling = figures.ceiling_of(each["grid"] for each in level.maps.values())
    for source, each in level.maps.items():
        row = each | named[source]
        figure = figures.heatmap(each["grid"], picture, row["colour"], ceiling, UNIT)
        title = f"Presence on {name}: {row['label']}"
        maps.append(row | {"group": "", "figure": figures.captioned(figure, title)})
    grids = [each["grid"] for each in level.differences.values()]
    for source, each in level.differences.items():
        row, baseline = each | named[source], named[human]
        colours, names = (baseline["colour"], row["colour"]), (baseline["label"], row["label"])
        ceiling = figures.ceiling_of(grids)
        figure = figures.difference(each["grid"], picture, colours, names, ceiling, UNIT)
        title = f"Presence on {name}: {' minus '.join(names)}"
        differences.append(row | {"baseline": baseline, "figure": figures.captioned(figure, title)})
    return {
        "level": name,
        "name": name,
        "layer": "presence",
        "stretch": f"Cells of {ground.cell:.3g}",
        "most_time": MOST_TIME,
        "aspect": figures.aspect_of(ground.size),
        "difference_aspect": figures.aspect_of(ground.size, of_a_difference=True),
        "maps": maps,
        "differences": differences,
    }
