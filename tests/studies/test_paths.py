"""A pool that is drawn from a table of paths."""

import io
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from replays.games.paths.drawing import AVATAR
from replays.models import Clip, Run, StoredLevel
from replays.paths import unpack
from studies.checklist import checklist
from studies.ethics import ledger
from studies.ethics.deletion import hide, steps_to_delete
from studies.ethics.enforcing import enforce
from studies.findings import automatic_judge
from studies.lost_files import check_files
from studies.models import Judgment, Member, Study
from studies.pool.audit import audit_pool
from studies.pool.dropping import drop
from studies.pool.paths.describing import in_methods
from studies.pool.paths.stored import draw_of
from tests.support.console import computed
from tests.support.heatmaps import assert_counts_suffice
from tests.support.paths import EDGES, STUDY, import_paths, imported, write_walks
from tests.support.studies import Visitor, exported, lend_videos, make_study, set_state, work

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("own_storage")]

PAGE = "/console/studies/paths/"
FEW = ("sets: 20", "sets: 2"), ("trials: 6", "trials: 2")


@pytest.fixture
def table(tmp_path):
    return write_walks(tmp_path)


def rewrite(table, change):
    change(pd.read_csv(table)).to_csv(table, index=False)
    return table


def people(study):
    return Member.objects.filter(clip_set__in=study.sets.kept(), source="human")


def names(study):
    return sorted(member.run.log["name"] for member in people(study))


def why_not(study):
    blocking = [
        item for item in checklist(Study.objects.get(pk=study.pk).phases.get()) if item.blocks
    ]
    return next((problem for item in blocking for problem in item.problems), None)


def test_a_seeded_draw_is_spread_over_players_matched_by_level_and_reported(table, admin_client):
    def spoil(rows):
        # The planner has one run in the yard, and nobody else was in the cellar.
        rows.loc[rows["run"] == 1, "level"] = "cellar"
        planned = (rows["source"] == "planner") & (rows["level"] == "yard") & (rows["run"] > 6)
        return rows[~planned & ((rows["run"] != 7) | (rows["t"] < 0.5))]

    study = make_study(("sets: 20", "sets: 8"), play=None, text=STUDY)
    said = import_paths(rewrite(table, spoil), "--seed", 5)
    assert "Of 10 usable human runs, 8 were drawn with seed 5" in said
    assert sorted(Counter(each.player for each in people(study)).values()) == [1, 1, 1, 1, 2, 2]
    for clip_set in study.sets.all():
        members = clip_set.members.values_list("run__level", "clip__end_tick")
        assert len(members) == 3 and len(set(members)) == 1
    assert Clip.objects.filter(source="planner", run__level__name="yard").count() == 1

    lend_videos()
    set_state(study, "judge", "open")
    set_state(study, "judge", "closed")
    methods = " ".join(computed(admin_client, PAGE + "results/").text.split())
    assert "12 runs of human, 12 runs of wanderer and 7 runs of planner" in methods
    assert "(seed 5)" in methods and "for a clip: 1 run of human" in methods
    assert "same level: 1 run of human" in methods and "0 s into the run" in methods
    assert "re-encoded" not in methods and "level and seed" not in methods
    with pytest.raises(CommandError, match="frozen"):
        import_paths(table, "--replace")


def test_importing_again_changes_nothing_unless_the_pool_is_to_be_replaced(table):
    study = imported(table, ("sets: 20", "sets: 6"))
    first, clips = names(study), set(Clip.objects.values_list("pk"))
    backwards = rewrite(table, lambda rows: rows.sort_values(["run", "t"], ascending=[False, True]))
    assert "added: 0. Removed: 0. Already there: 6" in import_paths(backwards)
    with pytest.raises(CommandError, match="choose to replace"):
        import_paths(table, "--seed", 1)
    assert set(Clip.objects.values_list("pk")) == clips

    import_paths(table, "--seed", 1, "--replace")
    assert names(study) != first and draw_of(study)["seed"] == 1
    assert not Run.objects.filter(memberships=None) and not Clip.objects.filter(memberships=None)

    drop(bad := people(study)[0], "It shows a bug.")
    said = import_paths(
        table, "--seed", 1, "--replace", "--map", table.with_name("park.png"), *EDGES
    )
    assert "stay out for a dropped clip: 1" in said and bad.run.log["name"] not in names(study)
    lend_videos()
    make_study(("sets: 20", "sets: 6"), ("seconds: 1", "seconds: 2"), play=None, text=STUDY)
    assert "Import them again" in why_not(study)

    hide(study)
    list(steps_to_delete(study))
    assert not (Run.objects.exists() or StoredLevel.objects.exists())


def test_an_agents_run_is_one_clip_however_long_the_people_beside_it_walked(table):
    def spoil(rows):
        agents = rows["source"] != "human"
        is_first = rows["run"] == rows.groupby(["source", "level"])["run"].transform("min")
        is_short = rows["t"] < 1.2 + rows["run"] / 25
        return rows[(agents & is_first) | (~agents & is_short) | (rows["source"] == "planner")]

    longer = ("sets: 20", "sets: 8"), ("seconds: 1", "seconds: 5\n  least_seconds: 1")
    study = make_study(*longer, play=None, text=STUDY)
    said = import_paths(rewrite(table, spoil))
    assert Clip.objects.filter(source="wanderer").count() == 2 and "cut shorter" in said
    assert_counts_suffice(study)
    assert all(len(set(s.members.values_list("clip__end_tick"))) == 1 for s in study.sets.all())

    # The control shortens no clip, so its run has several. The automatic judge counts it once.
    make_study(*longer, ("control: planner", "control: wanderer"), play=None, text=STUDY)
    import_paths(table, "--replace")
    assert Clip.objects.filter(source="wanderer").count() > 2
    assert automatic_judge._clips(study, "wanderer")["is_agent"].sum() == 2


def test_an_import_warns_of_runs_that_name_no_player(table):
    make_study(*FEW, play=None, text=STUDY)
    said = import_paths(rewrite(table, lambda rows: rows.drop(columns="player")))
    assert "name no player: 2." in said


@pytest.mark.parametrize(
    ("changes", "spoil", "said"),
    [
        ([("as: paths", "as: videos")], lambda rows: rows, "put `uploaded_as: paths`"),
        ([], lambda rows: rows.assign(simulated=True), "only in a demo"),
        ([], lambda rows: rows.query("source != 'planner'"), "has the agent 'planner'"),
        ([], lambda rows: rows.assign(level=rows["source"]), "No level of walks.csv"),
        ([], lambda rows: rows.assign(t=rows["t"] / 60), "lasts the 1 s that a clip needs"),
    ],
)
def test_a_table_that_cannot_serve_leaves_nothing(table, changes, spoil, said):
    with pytest.raises(CommandError, match=re.escape(said)):
        imported(rewrite(table, spoil), *changes, options=["--map", table.with_name("park.png")])
    assert not (Run.objects.exists() or StoredLevel.objects.exists())


@pytest.mark.parametrize("y_axis", ["down", "up"])
def test_the_avatar_the_path_and_a_click_agree_on_where_a_place_is(table, y_axis):
    study = imported(table, *FEW, options=["--edges", -8, 32, 0, 40, "--y-axis", y_axis])
    clip = Clip.objects.filter(source="human").first()
    rows = pd.read_csv(table).query(f"run == {clip.run.log['name']} and t == 0.9")
    x, y = (rows["x"].item() + 8) / 40, rows["y"].item() / 40
    expected = pytest.approx((x, 1 - y if y_axis == "up" else y), abs=0.003)
    assert tuple(unpack(clip.run.path)[9, :2] / clip.run.level.size) == expected
    frame = list(study.design.game.frames(clip))[27]
    down, across = np.argwhere((frame == AVATAR).all(axis=2)).mean(axis=0) + 0.5
    assert study.design.game.place_of_click(clip.run.level, across / 960, down / 540) == expected


def test_a_coarser_logger_is_imposed_on_all_and_the_audit_says_so(table):
    def slower(rows):
        return rows[(rows["source"] != "wanderer") | (rows["t"] * 2 % 1 == 0)]

    study = imported(rewrite(table, slower), *FEW)
    steps = np.diff(unpack(people(study)[0].run.path)[:101, :2], axis=0).reshape(20, 5, 2)
    assert np.ptp(steps, axis=1).max() < 0.021 < np.ptp(steps, axis=0).max()
    [warning] = [each.text for each in audit_pool(study) if each.topic == "logger"]
    assert "wanderer: 2 rows a second" in warning and "drawn from 2 samples" in warning


def test_an_erased_player_stays_erased_through_imports_and_a_restore(table, admin_client):
    study = imported(table, ("trials: 6", "trials: 12"))
    lend_videos()
    set_state(study, "judge", "open")
    judge = Visitor(study, "judge").consent().submit()
    for _ in range(12):
        judge.rate()
    victim = Judgment.objects.filter(showing__member__source="human")[0].showing.member
    theirs = Judgment.objects.filter(showing__member__player=victim.player).count()
    files = [Path(each.clip.file.path) for each in people(study).filter(player=victim.player)]

    admin_client.post(f"{PAGE}videos/{victim.clip_set_id}/remove/")
    assert Judgment.objects.count() == 12 - theirs and people(study).count() == 10
    assert victim.player not in str(exported(study)) + str(ledger.read())
    assert not Clip.objects.filter(file__endswith=files[0].name)
    assert "its player withdrew" in admin_client.get(PAGE + "videos/").text

    # As after restoring a backup from before the erasure.
    ledger.write(ledger.of_player(study, other := people(study)[0].player))
    assert enforce(ledger.read()).participants == 1 and not Member.objects.filter(player=other)
    study.phases.update(opened_at=None, state="draft")
    assert "player was erased: 4" in import_paths(table) and people(study).count() == 8


def test_no_clip_is_drawn_without_its_lost_map_and_importing_again_mends_it(table):
    park = (
        rewrite(table, lambda rows: rows.query("level == 'park'")),
        "--map",
        table.with_name("park.png"),
    )
    one = ("sets: 20", "sets: 1"), ("trials: 6", "trials: 1")
    study = imported(park[0], *one, options=[*park[1:], *EDGES])
    Path(StoredLevel.objects.get().picture.path).unlink()
    work()
    check_files(all_lost=True)
    assert not study.sets.ready()
    assert "Already there: 1" in import_paths(*park, *EDGES)
    work()
    assert study.sets.ready().count() == 1


def test_paths_can_be_removed_after_the_design_has_turned_to_videos(table, admin_client):
    imported(table, *FEW)
    study = make_study(*FEW, ("as: paths", "as: videos"), play=None, text=STUDY)
    lend_videos()
    assert why_not(study) == "The pool has uploaded paths, but the study file has none."
    assert "Remove all sets" in admin_client.get(PAGE + "videos/").text
    admin_client.post(f"{PAGE}videos/{study.sets.first().pk}/remove/", {"all": ""})
    assert not (Run.objects.exists() or ledger.read())
    assert "Add videos" in admin_client.get(PAGE + "videos/").text


def test_simulated_people_are_never_called_human(table, admin_client):
    marked = rewrite(table, lambda rows: rows.assign(simulated="TRUE"))
    study = imported(marked, ("title:", "demo: true\ntitle:"))
    assert "simulated stand-in" in computed(admin_client, PAGE + "maps/").text
    assert "human" not in " ".join(in_methods(study, {"human": 12}))
    assert {row["simulated"] for row in exported(study)["runs"]} == {"true"}
    call_command("comparepaths", marked, stdout=(out := io.StringIO()))
    assert "Simulated: " in out.getvalue()
