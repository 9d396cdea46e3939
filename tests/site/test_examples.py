"""Scripts go through each example on a real site, with its runs and clips cut short."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from studies.design.parsing import parse_design
from tests.support.site import ROOT

EXAMPLES = ROOT / "examples"


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.yaml")), ids=lambda path: path.stem)
def test_an_example_is_valid_as_it_stands(path):
    assert parse_design(path.read_bytes(), EXAMPLES).slug == path.stem


def shortened(name):
    text = (EXAMPLES / f"{name}.yaml").read_text()
    text = re.sub(r"\n +(seconds|start): \d+", "", text)
    text = text.replace(
        "- type: play\n", "- type: play\n      difficulty: hard\n      seconds: 5\n"
    )
    text = text.replace("sets_per_player: 4", "sets_per_player: 1")
    text = text.replace("\npool:\n", "\npool:\n  seconds: 1\n")
    return "demo: true\n" + re.sub(
        r"trials: [68]", "trials: 2", re.sub(r"trials: (5|12)", "trials: 1", text)
    )


def test_the_examples_run_from_consent_to_export(site):
    def rehearsed(name, players, judges):
        crowd = ("--players", players, "--judges", judges)
        (site.home / name).write_text(shortened(name))
        site.manage("loadstudy", name)
        site.manage("rehearse", name, "--url", site.url, *crowd)
        return site.export(name)

    def ranked_and_reused():
        return rehearsed("ranking", 1, 1), rehearsed("next-agent", 0, 1)

    with ThreadPoolExecutor() as threads:
        both = threads.submit(ranked_and_reused)
        aloud, paired, challenge = threads.map(
            rehearsed,
            ("think-aloud", "paired-turing-test", "evaluation-challenge"),
            (2, 2, 3),
            (1, 2, 0),
        )

    ranking, next_agent = both.result()
    for tables in aloud, paired, challenge, ranking:
        assert all(row["finished_at"] for row in tables["participants"])
    assert [row["analysed"] for row in aloud["ratings"]] == ["false", "true", "true"]
    assert [row["passed"] for row in aloud["checks"]] == ["true"] * 3
    assert {row["step"] for row in paired["choices"]} == {"warm-up", "together", "in-turn"}
    assert {row["group"] for row in challenge["groups"]} == {"ascending", "descending", "shuffled"}
    purposes = [row["purpose"] for row in challenge["runs"]]
    assert (purposes.count("calibration"), purposes.count("scored")) == (3, 12)
    assert (len(ranking["ratings"]), len(ranking["choices"])) == (1, 1)
    assert [row["from_study"] for row in next_agent["sets"]] == ["ranking"] * 2
    assert len(next_agent["ratings"]) == 1
