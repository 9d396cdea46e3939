from dataclasses import replace

import av
import numpy as np
import pytest

from replays.games.scavenge.rendering import map_box, patches, pictures, still
from replays.games.scavenge.rendering.figures import characters, effects
from replays.games.scavenge.rendering.picture import Picture
from replays.games.scavenge.rendering.rays import outlines
from replays.overlays import Overlays
from replays.patches import rgb_pictures, yuv_frames
from scavenge.angles import UNIT, vector
from scavenge.art.character import sprite_name
from scavenge.art.landmarks import landmarks
from scavenge.art.look import GUARDS, sizes
from scavenge.challenges import CHALLENGES
from scavenge.guard_map import guard_map_of
from scavenge.keys import LEFT, RIGHT, USE
from scavenge.level import Level
from scavenge.looks import looks_of
from scavenge.recording import Recorder, Recording, replay
from scavenge.rules import TILE, Rules
from scavenge.setup import Setup
from scavenge.world import Event, World
from tests.support.runs import write_clip

ROWS = ("#" * 24, "#SS+.@**...#...*.......#", "#SS#.......#...........#", "#" * 24)
LEVEL = Level("corridor", "house", ROWS, fixed_items=("grandpa", "radio", "water"))
SETUP = Setup("scavenge", LEVEL, Rules(scouting_seconds=1, seconds=4), 0)
NIGHT = (0x12, 0x11, 0x1D)


def record(*holds):
    recorder = Recorder(SETUP)
    for keys, ticks in holds:
        for _ in range(ticks):
            recorder.step(keys)
    return recorder.recording()


ONE_DELIVERY = record((0, 30), (RIGHT, 9), (USE, 10), (RIGHT, 5), (USE, 2), (LEFT, 44), (USE, 50))
IDLE = record((0, 150))


def world_at(tick):
    return next(world for world in replay(ONE_DELIVERY) if world.tick == tick)


def colour_at(image, level, column, row):
    left, top, width, height = map_box(level)
    x, y = left + column * width / level.width, top + row * height / level.height
    return image.getpixel((int(x), int(y)))


def written(tmp_path, recording, start=0, end=130, **more):
    path = tmp_path / "clip.mp4"
    write_clip(recording, path, start_tick=start, end_tick=end, **more)
    return path


def test_a_clip_is_h264_that_starts_at_once_and_seeks_quickly(tmp_path):
    path = written(tmp_path, ONE_DELIVERY, 10, 140)
    with av.open(path) as clip:
        (stream,) = clip.streams
        codec = stream.codec_context
        assert (codec.name, codec.pix_fmt, stream.average_rate) == ("h264", "yuv420p", 30)
        assert (codec.width, codec.height, stream.frames) == (960, 540, 130)
        assert [n for n, frame in enumerate(clip.decode()) if frame.key_frame] == [0, 60, 120]
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


@pytest.mark.parametrize("frame", [0, 6])
def test_each_frame_shows_its_own_tick(tmp_path, frame):
    overlays = Overlays(fog=False)
    with av.open(written(tmp_path, ONE_DELIVERY, 70, 80, overlays=overlays)) as clip:
        shown = list(clip.decode())[frame].to_ndarray(format="rgb24").astype(int)
    errors = {
        tick: np.abs(shown - still(world_at(tick), overlays)).mean() for tick in range(68, 79)
    }
    assert min(errors, key=errors.get) == 70 + frame
    assert errors[70 + frame] < 3


def test_only_the_picture_depends_on_the_run(tmp_path):
    def all_but_the_picture(recording):
        with av.open(written(tmp_path, recording)) as clip:
            stream = clip.streams[0]
            packets = [(packet.pts, packet.dts, packet.is_keyframe) for packet in clip.demux()]
            return clip.metadata, stream.metadata, stream.codec_context.extradata, packets

    assert all_but_the_picture(ONE_DELIVERY) == all_but_the_picture(IDLE)
    assert len({written(tmp_path, IDLE).read_bytes() for _ in range(2)}) == 1


@pytest.mark.parametrize("fog", [True, False])
def test_redrawing_parts_gives_the_same_as_redrawing_all(fog):
    overlays = Overlays(fog=fog, score=True)
    patched, whole = Picture(SETUP, overlays), Picture(SETUP, overlays)

    def afresh(world):
        whole._readings = None
        return next(rgb_pictures([whole.update(world)]))

    frames = rgb_pictures(map(patched.update, replay(ONE_DELIVERY)))
    for world, frame in zip(replay(ONE_DELIVERY), frames, strict=True):
        assert np.array_equal(frame, afresh(world)), world.tick
    assert {"go", "pickup", "refuse", "deliver", "half"} <= {event.kind for event in world.events}


def test_guards_and_their_cones_leave_no_trail():
    level = Level("post", "compound", ("#" * 24, "#@%...----......#--...S#", "#" * 24))
    world = World(Setup("sneak", level, CHALLENGES["sneak"].rules, 1))
    picture = Picture(world.setup, Overlays(fog=False))
    changes = []
    while not world.over:
        world.step(RIGHT * (world.tick < 20))
        changes.append(picture.update(world))
    assert world.defeated
    *_, patched = rgb_pictures(changes)
    assert np.array_equal(patched, still(world, Overlays(fog=False)))


def test_a_cone_ends_where_the_guard_stops_seeing():
    world = World(CHALLENGES["sneak"].setup(1, seed=1))
    guards, rules, stopped = world.combat.guards, world.rules, set()
    half = rules.guard_angle // 2
    for _ in range(60):
        world.step(0)
        for guard, (eye, *ends) in zip(guards, outlines(guards, world).tolist(), strict=True):
            assert eye == [guard.x, guard.y]
            for turn, end in zip(range(-half, half + 1, GUARDS.ray_degrees), ends, strict=True):
                dx, dy = (part * rules.guard_sight // UNIT for part in vector(guard.facing + turn))
                share = guard_map_of(world.level).clear_share(guard.x, guard.y, dx, dy)
                assert end == [guard.x + dx * share, guard.y + dy * share]
                stopped.add(share < 1)
    assert stopped == {True, False}


def test_drawing_in_yuv_gives_what_ffmpeg_makes_of_the_same_in_rgb():
    # This map starts at an odd pixel, halfway through a sample of chroma.
    level = replace(LEVEL, rows=tuple(row + "#" for row in ROWS))
    assert map_box(level)[0] % 2
    run = replace(ONE_DELIVERY, setup=replace(SETUP, level=level))
    *_, drawn = yuv_frames(patches(run, 20, 110))
    *_, picture = pictures(run, 20, 110)
    frame = av.VideoFrame.from_ndarray(picture.copy(), "rgb24")
    converted = frame.reformat(format="yuv420p", interpolation="AREA").to_ndarray()
    assert np.abs(drawn.to_ndarray().astype(int) - converted).max() <= 2


def test_a_guard_out_of_sight_does_not_show_on_remembered_ground():
    level = Level("post", "compound", ("#" * 12, "#@S#--.....#", "#" * 12))
    one, other = (World(Setup("sneak", level, CHALLENGES["sneak"].rules, 1)) for _ in range(2))
    one.seats[0].seen = other.seats[0].seen = (1 << 36) - 1
    other.combat.guards.clear()
    assert still(one) == still(other)
    assert still(one, Overlays(fog=False)) != still(other, Overlays(fog=False))


def test_fog_hides_the_unseen_and_dims_the_remembered():
    foggy, clear = (still(world_at(100), Overlays(fog=fog)) for fog in (True, False))
    assert colour_at(foggy, LEVEL, 15.5, 1.5) == NIGHT != colour_at(clear, LEVEL, 15.5, 1.5)
    dim, lit = (sum(colour_at(image, LEVEL, 9.5, 2.5)) for image in (foggy, clear))
    assert sum(NIGHT) < dim < lit * 0.75


@pytest.mark.parametrize("name", ["timer", "bag", "score"])
def test_each_overlay_can_be_left_out(name):
    def colours_in_strip(overlays):
        return len(still(world_at(60), overlays).crop((0, 0, 960, 60)).getcolors(960 * 60))

    bare = Overlays(timer=False, bag=False, score=False)
    assert colours_in_strip(bare) == 1 < colours_in_strip(replace(bare, **{name: True}))


@pytest.mark.parametrize(("columns", "rows"), [(96, 48), (64, 32), (7, 48), (95, 5), (5, 4)])
def test_the_map_box_is_where_the_level_is_drawn(columns, rows):
    inner = ["#" + "." * (columns - 2) + "#"] * (rows - 3)
    first = "#@" + "." * (columns - 3) + "#"
    level = Level("field", "terrain", ("#" * columns, first, *inner, "#" * columns))
    image = still(World(Setup("explore", level, Rules(), 0)), Overlays(fog=False, score=True))
    ys, xs = (np.asarray(image)[60:] != NIGHT).any(axis=2).nonzero()
    assert map_box(level) == (xs.min(), ys.min() + 60, np.ptp(xs) + 1, np.ptp(ys) + 1)


@pytest.mark.parametrize(("start", "end"), [(-1, 5), (5, 5), (0, 152)])
def test_ticks_outside_the_run_are_refused(tmp_path, start, end):
    with pytest.raises(ValueError, match="not part of a run of 150 ticks"):
        written(tmp_path, ONE_DELIVERY, start, end)


def test_a_failure_halfway_leaves_no_file(tmp_path):
    too_long = replace(IDLE, keys=bytes(200))
    with pytest.raises(ValueError, match="over before tick 179"):
        written(tmp_path, too_long, 120, 180)
    assert not list(tmp_path.iterdir())


PAIR = replace(SETUP, goal="together", rules=Rules(0, 4))
# The second seat picks something up, and walks off into the first's fog.
APART = Recording.of_seats(
    PAIR, [bytes([LEFT] * 120), bytes([USE] * 10 + [RIGHT] * 20 + [USE] * 90)]
)


def test_a_clip_of_a_team_marks_its_seat_and_shows_the_partner_through_the_fog():
    *_, world = replay(APART)
    looks, measures = looks_of(PAIR), sizes(LEVEL)
    for viewer, partner in world.seats, world.seats[::-1]:
        shown = {each.sprite: each for each in characters(world, viewer, looks, measures)}
        own, other = (
            shown[sprite_name(looks[seat.number], seat.avatar.heading, 0)]
            for seat in (viewer, partner)
        )
        assert shown["mark"].x == own.x == viewer.avatar.x / TILE != other.x
        assert "glow" not in shown
        assert ("grandpa" in shown) == (partner.number == 1)

    first, second = (still(world, seat=seat) for seat in (0, 1))
    x, y = world.seats[1].avatar.x / TILE, world.seats[1].avatar.y / TILE
    assert not world.seats[0].in_sight(world.seats[1].avatar.x, world.seats[1].avatar.y)
    assert colour_at(first, LEVEL, x, y - 0.2) == colour_at(second, LEVEL, x, y - 0.2) != NIGHT
    assert colour_at(first, LEVEL, 10.5, 2.5) == NIGHT != colour_at(second, LEVEL, 10.5, 2.5)


def test_only_the_marked_player_gets_a_ring_at_the_shelter():
    *_, world = replay(APART)
    world.events = [Event(world.tick, "deliver", 0, 0, items=(0,), seat=1)]
    of_a_partner, own = (
        {each.sprite for each in effects(world, viewer, landmarks(LEVEL), sizes(LEVEL), Overlays())}
        for viewer in world.seats
    )
    assert of_a_partner == {world.items[0].kind} == own - {"ring", "yes"} != own


def test_redrawing_parts_of_a_team_gives_the_same_as_redrawing_all():
    *_, patched = pictures(APART.of_seat(1), 0, 61)
    world = next(world for world in replay(APART) if world.tick == 60)
    assert np.abs(patched.astype(int) - still(world, seat=1)).max() <= 2
