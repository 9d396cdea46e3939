"""Makes up a table of paths, with maps and a demo study: python examples/paths/simulate.py FOLDER

Nobody walked them. The "people" are a program that strays, dawdles and has habits, and the table's
column `simulated` says so, so that no report takes them for real.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw

WIDTH, HEIGHT, PIXELS_A_METRE = 32, 18, 30
SECONDS, ROWS_A_SECOND = 20, 10
# The corners of each level's road, which is a ring.
ROADS = {
    "park": [(3, 3), (15, 3), (15, 8), (29, 8), (29, 15), (3, 15)],
    "yard": [(3, 3), (29, 3), (29, 15), (21, 15), (21, 9), (10, 9), (10, 15), (3, 15)],
}


def walk(level, rng, pace, sway=0.0, dawdling=0.0, agility=1.0):
    """From corner to corner. `agility` is the share of a turn that it makes in one step."""
    corners = [complex(*corner) for corner in ROADS[level]]
    goal = rng.integers(len(corners))
    place = corners[goal - 1] + rng.random() * (corners[goal] - corners[goal - 1])
    velocity, drift, wait, places = 0, 0, 0, []
    for _ in range(SECONDS * ROWS_A_SECOND + 1):
        places.append(place)
        if abs(corners[goal] - place) < 0.3 + sway:
            goal = (goal + 1) % len(corners)
        wait = rng.integers(4, 15) if rng.random() < dawdling else max(wait - 1, 0)
        drift = 0.6 * drift + sway * rng.normal(0, 0.3)
        wanted = pace * np.exp(1j * (np.angle(corners[goal] - place) + drift)) * (not wait)
        velocity += agility * (wanted - velocity)
        place += velocity / ROWS_A_SECOND
    return np.array(places)


def table_of(players, seed=0):
    rng, runs = np.random.default_rng(seed), []
    for number in range(1, players + 1):
        habits = rng.normal(3, 0.4), rng.uniform(0.3, 0.9), rng.uniform(0.005, 0.03), 0.5
        for level in ROADS:
            runs += [
                ("human", f"sim-{number}", level, walk(level, rng, *habits)),
                ("wanderer", "", level, walk(level, rng, 3, rng.uniform(0.3, 0.9), 0.01, 0.5)),
                ("planner", "", level, walk(level, rng, 3.5)),
            ]
    times = np.arange(SECONDS * ROWS_A_SECOND + 1) / ROWS_A_SECOND
    return pd.concat(
        pd.DataFrame(
            {"run": run, "source": source, "player": player, "level": level, "t": times}
            | {"x": places.real.round(3), "y": places.imag.round(3), "simulated": True}
        )
        for run, (source, player, level, places) in enumerate(runs, 1)
    )


def map_of(level):
    picture = Image.new("RGB", (WIDTH * PIXELS_A_METRE, HEIGHT * PIXELS_A_METRE), "#7f9a78")
    road = [(x * PIXELS_A_METRE, y * PIXELS_A_METRE) for x, y in ROADS[level]]
    ImageDraw.Draw(picture).line(road + road[:2], "#ece6d6", 3 * PIXELS_A_METRE, "curve")
    return picture


def write(folder, players=20):
    folder.mkdir(parents=True, exist_ok=True)
    table_of(players).to_csv(folder / "walks.csv", index=False)
    for level in ROADS:
        map_of(level).save(folder / f"{level}.png")
    study = (Path(__file__).parents[1] / "paths.yaml").read_text("utf-8")
    (folder / "study.yaml").write_text(f"{study}\n# Simulated people count.\ndemo: true\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    write(parser.parse_args().folder)
