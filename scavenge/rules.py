"""Units and rule parameters. Everything is an integer, so that both engines agree exactly."""

from dataclasses import dataclass

# That of new runs.
RULES_VERSION = 1

TICKS_PER_SECOND = 30
# At 900 units a tile, 1 tile/s is 30 units a tick and 1 tile/s² is 1 unit a tick².
TILE = 900
# Half the side of the avatar's square body.
BODY = 270

# Unit vectors times 256, clockwise from east.
HEADINGS = (
    (256, 0), (237, 98), (181, 181), (98, 237),
    (0, 256), (-98, 237), (-181, 181), (-237, 98),
    (-256, 0), (-237, -98), (-181, -181), (-98, -237),
    (0, -256), (98, -237), (181, -181), (237, -98),
)  # fmt: skip

SCOUTING_SECONDS = {"easy": 20, "normal": 10, "hard": 0, "evaluation": 5}

# The rules that a search may vary, each with its lowest and highest value.
TUNABLE = {
    "guard_speed": (20, 150),
    "guard_sight": (TILE, 8 * TILE),
    "guard_angle": (20, 180),
    "guard_fire_rate": (30, 600),
    "shot_speed": (150, TILE // 2),
    "alert_count": (0, 6),
    "alert_ticks": (0, 5 * TICKS_PER_SECOND),
    "search_ticks": (0, 5 * TICKS_PER_SECOND),
}
# Raiders have the rules of guards, and these.
TUNABLE_RAIDERS = TUNABLE | {
    "raider_health": (1, 10),
    "extra_raiders": (0, 10),
    "wave_growth": (0, 5),
    "wave_seconds": (5, 25),
}
# Rules of `defend` that are off at 0 and on at 1.
ADVANTAGES = ("further_sight", "double_damage", "trails")


@dataclass(frozen=True, slots=True)
class Rules:
    scouting_seconds: int = SCOUTING_SECONDS["normal"]
    seconds: int = 60

    # Speeds are in units a tick.
    start_speed: int = 60  # from rest, a tap would otherwise not move the avatar visibly
    acceleration: int = 5
    top_speed: int = 210
    turning_speed: int = 120
    scouting_speed: int = 120
    clutter_speed: int = 75
    turn_rate: int = 1  # headings a tick

    sight_range: int = 8  # tiles
    sight_around: int = 2  # tiles
    sight_cosine: int = 50  # of half the cone's angle, in percent

    reach: int = 1125
    bag_weight: int = 4
    pickup_ticks: int = 8
    delivery_ticks: int = 12

    list_length: int = 5
    targets: int = 41
    targets_to_tag: int = 20
    clues: int = 8

    health: int = 10
    guard_speed: int = 50  # on patrol; a chase is twice as fast
    guard_sight: int = 4 * TILE
    guard_angle: int = 60  # degrees, from edge to edge
    guard_fire_rate: int = 100  # shots a minute
    shot_speed: int = 360
    shot_damage: int = 1
    alert_count: int = 2  # the allies that a guard calls
    alert_ticks: int = 30  # between seeing the player and calling them
    search_ticks: int = 60  # spent looking about where the player was last seen

    @property
    def scouting_ticks(self) -> int:
        return self.scouting_seconds * TICKS_PER_SECOND

    @property
    def half_time_tick(self) -> int:
        return self.scouting_ticks + self.seconds * TICKS_PER_SECOND // 2

    @property
    def last_tick(self) -> int:
        return self.scouting_ticks + self.seconds * TICKS_PER_SECOND


@dataclass(frozen=True, slots=True)
class DefenceRules(Rules):
    """Apart from `Rules`, so that what the other goals store and hash holds none of these."""

    defenders: int = 4
    strike_ticks: int = 12  # from one strike to the next
    striking_speed: int = 105  # enough to catch a raider on the march
    fallen_ticks: int = 5 * TICKS_PER_SECOND
    shelter_health: int = 17  # in hits

    waves: int = 3
    wave_seconds: int = 17  # from the start of one wave to that of the next
    extra_raiders: int = 1  # the first wave has these, and one for each defender
    wave_growth: int = 2  # each wave has this many more than the last
    raider_health: int = 4  # in strikes

    further_sight: int = 0
    double_damage: int = 0
    trails: int = 0
    ally_distance: int = 3 * TILE  # what counts as near an ally
    further_tiles: int = 3
    trail_tiles: int = 30
