"""Reading and comparing a table of paths."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError, call_command
from PIL import Image

from analysis import large_tables
from analysis.paths import judging
from analysis.paths.comparing import compare_paths
from analysis.paths.grounds import Layout
from analysis.paths.loggers import common_interval, common_lattice, loggers_of, sampled
from analysis.paths.reading import read_paths
from analysis.paths.runs import paths_of
from analysis.tables import TableError
from tests.support.walks import crowd, two_groups

TABLE = """run,source,player,t,x,y
1,human,ann,0.0,1.5,2
1,human,ann,0.1,1.75,2
1,human,ann,0.2,2.5,2
1,human,ann,0.3,2.5,3
1,bot,,0.0,0.5,2
1,bot,,0.1,1.5,2
"""


@pytest.fixture(autouse=True)
def few_splits(monkeypatch):
    monkeypatch.setattr(judging, "SPLITS", 2)


def read(text, headings={}, **clock):  # noqa: B006
    return paths_of(read_paths(io.BytesIO(text.encode()), "walks.csv", headings), **clock)


def same(first, second):
    assert first.runs.filter(["run", "source"]).equals(second.runs.filter(["run", "source"]))
    assert np.allclose(first.t, second.t, atol=1e-5) and np.allclose(first.places, second.places)


def test_a_table_is_read_whatever_its_axes_and_clock():
    rows, plain = pd.read_csv(io.StringIO(TABLE)), read(TABLE)
    assert plain.runs["source"].tolist() == ["human", "bot"]

    def as_saved(table, **options):
        return read(table.to_csv(index=False), **options)

    unity = rows.assign(z=rows["y"], y=0.5).rename(columns={"x": "Pos.X", "t": "Time"})
    same(as_saved(unity), plain)
    same(as_saved(unity.assign(y=unity["Pos.X"]), headings={"y": "Z"}), plain)
    same(as_saved(unity.rename(columns={"z": "PosZ"}), headings={"y": "z"}), plain)
    same(as_saved(rows.rename(columns={"x": "y", "y": "x"}), headings={"x": "y", "y": "x"}), plain)
    same(as_saved(rows.assign(t=rows["t"] * 1000 + 1.7e12)), plain)
    same(as_saved(rows.assign(t=rows["t"] * 50), steps_per_second=50), plain)
    same(as_saved(rows.assign(step=rows["t"] * 10).drop(columns="t")), plain)
    same(as_saved(rows.assign(t=pd.Timestamp(2030, 1, 1) + pd.to_timedelta(rows["t"], "s"))), plain)
    same(as_saved(rows.iloc[[3, 5, 2, 1, 1, 4, 0]]), plain)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("1.75", "fast", "row 3: x 'fast' is not a number"),
        ("1.75", "", "row 3: x is empty"),
        ("1.75", "1e300", "row 3: x '1e.300' is not a number below"),
        ("1,bot,,0.1", "1,,,0.1", "row 7: source is empty"),
        ("human,ann,0.2", "humna,ann,0.2", "row 4: the run '1' changes its source"),
        ("1,bot,,", "1,human,ann,", "row 6: the clock restarts"),
        (",source,", ",who,", "no column named source"),
    ],
)
def test_a_fault_is_named_with_its_row(old, new, said):
    with pytest.raises(TableError, match=said):
        read(TABLE.replace(old, new))


@pytest.mark.parametrize("style", [{}, {"sep": ";", "decimal": ",", "lineterminator": "\r\n\r\n"}])
def test_a_large_table_is_read_and_refused_as_a_small_one_is(monkeypatch, style):
    rows = crowd(np.random.default_rng(0), "hümans", range(20), 20).round(4)
    lines = rows.to_csv(index=False, **style).splitlines(keepends=True)
    joined = "".join(["My walks\n", *lines[:200], lines[0], "\n", *lines[200:]])
    whole = read(joined)
    monkeypatch.setattr(large_tables, "FIRST_PART_BYTES", 900)
    monkeypatch.setattr(large_tables, "PART_BYTES", 1500)
    same(in_parts := read(joined), whole)
    assert (in_parts.rows == whole.rows).all()
    separator = style.get("sep", ",")
    for fault, said in ("oops", "y '.*oops' is not"), (f"{separator}7", "there are more cells"):
        with pytest.raises(TableError, match=f"row 301: {said}"):
            read("".join([*lines[:300], lines[300].rstrip() + fault + "\n", *lines[301:]]))


def test_what_gives_a_source_away_is_named_and_people_are_at_chance(tmp_path):
    rng = np.random.default_rng(1)
    people = crowd(rng, "People", np.arange(60) // 2, 50)
    runner = crowd(rng, "<i>runner", range(40), 50, pace=6).assign(player="the agent")
    pd.concat([people, runner, crowd(rng, "rare", range(3), 50)]).to_csv(file := tmp_path / "t.csv")
    Image.new("RGB", (40, 30)).save(picture := tmp_path / "any.png")
    options = "--json", "--html", tmp_path / "t.html", "--map", picture
    call_command("comparepaths", file, "--human", "people", *options, stdout=(out := io.StringIO()))

    found = json.loads(out.getvalue())
    people, runner, rare = (found["sources"][name] for name in ("People", "<i>runner", "rare"))
    assert people["runs"] == 60 and people["auc_low"] < 0.5 < people["auc_high"]
    assert 0.75 < runner["auc_low"] < runner["auc"] <= runner["auc_high"]
    assert {each["measure"] for each in runner["measures"] if each["gives_away"]} == {
        "speed",
        "pace",
    }
    assert rare["auc"] is None and "Too few runs" in rare["reason"]
    assert found["levels"][0]["differences"]["<i>runner"]["p_holm"] < 0.05
    page = (tmp_path / "t.html").read_text()
    assert "come out at chance" in page and "<i>runner" not in page and "stretched over" in page
    with pytest.raises(CommandError, match=r"no source 'human'. Its sources are: People"):
        call_command("comparepaths", file)


def test_players_are_held_out():
    table = two_groups(0, players=(8, 8), runs=15)
    held_out = compare_paths(table).sources.loc["others"]
    assert held_out["auc_low"] < 0.5 < held_out["auc_high"]
    careless = compare_paths(table.drop(columns="player"))
    assert careless.sources.loc["others", "auc_low"] > 0.55
    assert "name no player" in careless.notes[0]


@pytest.mark.parametrize(
    ("log", "note"),
    [
        (lambda rows: rows.iloc[::15], "sample rates differ"),
        (lambda rows: rows.iloc[::2].round({"t": 2}), "sample rates differ"),
        (lambda rows: rows.iloc[::6].round({"x": 1, "y": 1}), "rounded to 0.1"),
        (lambda rows: rows.iloc[::6].drop_duplicates(["run", "x", "y"]), None),
    ],
)
def test_the_same_walks_look_the_same_from_any_logger(log, note):
    walks = crowd(np.random.default_rng(0), "human", range(12), 600, rate=60)
    table = pd.concat([walks.iloc[::6], log(walks).assign(source="copy", player="")])
    paths = paths_of(table)
    loggers = loggers_of(paths).values()
    alike = list(sampled(paths, paths.runs, common_interval(*loggers), common_lattice(*loggers)))
    for ours, theirs in zip(alike[:12], alike[12:], strict=True):
        assert ours[: len(theirs) - 1] == pytest.approx(theirs[:-1], abs=2e-3)
    assert [note in each for each in compare_paths(table).notes] == [True] * bool(note)


def test_moves_on_a_grid_keep_their_own_times():
    steps = pd.DataFrame(
        {"run": 1, "source": "bot", "t": np.arange(20) / 2, "x": range(20), "y": 0}
    )
    thinking = steps.assign(source="human", t=np.random.default_rng(0).uniform(0.3, 1, 20).cumsum())
    assert common_interval(*loggers_of(paths_of(pd.concat([steps, thinking]))).values()) == 0.1


def test_a_level_that_one_source_plays_more_does_not_give_it_away():
    rng = np.random.default_rng(0)
    parts = ("human", "ice", 20), ("human", "mud", 120), ("bot", "ice", 120), ("bot", "mud", 20)
    table = pd.concat(
        crowd(rng, source, range(runs), 30, pace=20 if level == "ice" else 1).assign(level=level)
        for source, level, runs in parts
    )
    assert compare_paths(table).sources.loc["bot", "auc_low"] < 0.5
    assert (
        compare_paths(
            table.assign(run=table["level"] + table["run"].astype(str), level="")
        ).sources.loc["bot", "auc_low"]
        > 0.7
    )


def test_a_heatmap_holds_the_time_spent_in_each_cell():
    east = pd.DataFrame({"run": 1, "source": "human", "t": range(21), "x": range(21), "y": 3})
    table = pd.concat([east, east.assign(source="bot", y=0)])
    [level] = compare_paths(table, layout=Layout(y_up=True)).levels
    assert (level.ground.edges, level.ground.size) == ((-0.5, 3.5, 20.5, -0.5), (21, 4))
    assert level.maps["human"]["grid"][0, 1:-1] == pytest.approx(1000 / 201)
    assert level.differences["bot"]["grid"].sum(axis=1) == pytest.approx([100, 0, 0, -100])
    with pytest.raises(TableError, match=r"row 11: \(11, 3\) is off the map"):
        compare_paths(table, layout=Layout(edges={"": (0, 10, 0, 5)}))
    with pytest.raises(TableError, match="limit is 128 a side"):
        compare_paths(table, layout=Layout(cell=1e-6))


def test_nothing_is_said_of_how_a_source_was_judged_if_it_was_not():
    table = two_groups(0, players=(1, 1), runs=12)
    found = compare_paths(table.assign(level=table["run"] < 3).query("run or source == 'human'"))
    assert found.sources["auc"].isna().all() and not found.notes


def test_an_agents_repeats_are_held_out_together():
    rng = np.random.default_rng(1)
    people, few = crowd(rng, "human", range(100), 50), crowd(rng, "bot", range(12), 50)
    repeats = [few.assign(run=few["run"] + 100 * n, player="") for n in range(15)]
    found = compare_paths(pd.concat([people, *repeats]))
    bot = found.sources.loc["bot"]
    assert bot["auc_low"] < 0.5 < bot["auc_high"] and not found.measures["gives_away"].any()
    assert "180 judged runs take 12 different paths" in found.notes[0]

    always = [each[each["run"] == each["run"].min()] for each in repeats]
    found = compare_paths(pd.concat([people, *always]))
    assert found.sources.loc["bot", "auc"] > 0.9 and "too sure" in found.notes[0]
