"""The game and its agents, for a report's reader who has seen neither."""

from collections.abc import Mapping

from scavenge.rules import DefenceRules

TASKS = {
    "scavenge": "carry supplies and family from a house to its shelter, and end there",
    "shopping-list": "fetch the things on a list from a house",
    "explore": "reveal as much of a dark terrain as possible",
    "hunt": "find and tag targets that are scattered over a terrain",
    "search": "follow footprints to a hidden base",
    "sneak": "reach an exit past guards",
    "together": "carry supplies from a house to its shelter with a partner, and end there",
    "defend": "keep waves of raiders from a shelter, in a squad",
}

# Each goal's start screen, as `words.js` in `static/js/game/` and its `defence/` have it.
SCOUTING = "First you get %(scouting_seconds)s seconds to look around."
_BAG = "Your bag holds a weight of %(bag_weight)s. Empty it at the shelter."
_TIME = "You have %(seconds)s seconds."
BRIEFINGS = {
    "scavenge": (
        "Save what you can",
        "You have %(seconds)s seconds to collect supplies and family.",
        _BAG,
        "Be inside the shelter when the time runs out.",
    ),
    "together": (
        "Work as a team",
        "Split up, and collect for %(seconds)s seconds. You share one score.",
        _BAG,
        "Both of you must be in the shelter at the end.",
    ),
    "shopping-list": (
        "Fetch the list",
        "Bring the things shown at the top to the shelter, as fast as you can.",
        _BAG,
        _TIME,
    ),
    "explore": ("Explore", "Walk into the dark, to reveal as much of the map as you can.", _TIME),
    "hunt": ("Hunt the targets", "Find %(quota)s targets. Walk up to each and tag it.", _TIME),
    "search": (
        "Find the base",
        "Find the hidden base and walk up to it.",
        "Footprints mean that the base is near.",
        _TIME,
    ),
    "sneak": (
        "Sneak out",
        "Reach the green exit within %(seconds)s seconds.",
        "Keep out of the guards' light. If they see you, they chase and shoot.",
        "Guards cannot see into bushes, or through them.",
        "Each hit costs health. The more you keep, the better.",
    ),
    "defend": (
        "Defend the shelter",
        "Keep the raiders from the shelter for %(seconds)s seconds.",
        "Raiders shoot. Run up to them, and strike until they are down.",
        "Team points: +10 if the shelter stands, +3 a raider, \u221210 a fall, \u22120.1 a bump.",
    ),
}
# A line more for each of these rules that is on.
BRIEFED_RULES = {
    "further_sight": "Near an ally, you see further.",
    "double_damage": "Near an ally, your strikes count double.",
    "trails": "Footprints show where your allies have been.",
}
# What a line's words become when its number is 1.
SINGULARS = {
    " 1 seconds": " 1 second",
    " 1 targets. Walk up to each": " 1 target. Walk up to it",
}

OF_TEAMS = {
    "together": (
        "The players of a team shared one shelter and one score, and always saw where the other "
        "was. They could not talk to each other.",
    ),
    "defend": (
        "The defenders shared one score, and could not talk to each other.",
        "A match ended early if the shelter fell or the last raider was down.",
    ),
}
ADVANTAGES = {
    "further_sight": "further sight near an ally",
    "double_damage": "double damage near an ally",
    "trails": "trails that allies see",
}

# Those of which the arcade has no blurb.
AGENTS = {
    "context-guided": "Its choices of behaviour and of item come from two conditional logit "
    "models, which were cloned from recorded runs."
}


def of_a_defence(rules: DefenceRules, raiders: Mapping[str, int]) -> str:
    advantages = [said for name, said in ADVANTAGES.items() if getattr(rules, name)]
    squad = f"{rules.defenders} defenders with {' and '.join(advantages) or 'no advantage'}"
    changed = ", ".join(f"{name}={value}" for name, value in raiders.items())
    return f"at most {rules.seconds} s; {squad}" + f"; raiders with {changed}" * bool(changed)
