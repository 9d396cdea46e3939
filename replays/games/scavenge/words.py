"""The game and its agents, for a report's reader who has seen neither."""

TASKS = {
    "scavenge": "carry supplies and family from a house to its shelter, and end there",
    "shopping-list": "fetch the things on a list from a house",
    "explore": "reveal as much of a dark terrain as possible",
    "hunt": "find and tag targets that are scattered over a terrain",
    "search": "follow footprints to a hidden base",
    "sneak": "reach an exit past guards",
    "together": "carry supplies from a house to its shelter with a partner, and end there",
}

OF_TEAMS = (
    "The players of a team shared one shelter and one score, and always saw where the other was. "
    "They could not talk to each other."
)

# Those of which the arcade has no blurb.
AGENTS = {"context-guided": "Learns its choices from demonstrations."}
