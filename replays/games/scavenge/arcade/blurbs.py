"""A few words for each challenge and agent. One that has none is listed by its name alone."""

from django.utils.translation import gettext_lazy as _

CHALLENGES = {
    "houses": (_("Houses"), _("One minute to carry supplies and family to the shelter.")),
    "evaluation": (_("Evaluation"), _("The same dash, in houses that no agent was tuned on.")),
    "shopping-list": (_("Shopping list"), _("Fetch the things on a list, as fast as you can.")),
    "explore": (_("Explore"), _("Reveal as much of a dark terrain as you can.")),
    "hunt": (_("Hunt"), _("Find and tag the targets that are scattered over a terrain.")),
    "search": (_("Search"), _("Follow the footprints to a hidden base.")),
    "sneak": (_("Sneak"), _("Slip past the guards to the exit.")),
    "together": (_("Together"), _("Clear a house with a teammate. You share one score.")),
    "defend": (_("Defend"), _("Keep waves of raiders from the shelter, with a squad of allies.")),
}

AGENTS = {
    "reference": _("A behaviour tree that fetches a random item of those it has seen."),
    "greedy": _("Plans each trip for weight per second, and gets home just in time."),
    "context-guided": _("A behaviour tree that has learnt its choices from example runs."),
    "teammate": _("Leaves its partner the rooms and items that they head for, and takes the rest."),
    "random": _("Heads for a random edge of what it has seen."),
    "nearest": _("Heads for the nearest edge of what it has seen."),
    "gain": _("Weighs how much a place would reveal against the walk to it."),
    "mcdm": _("Balances distance, area and wall outline in one score."),
    "topological": _("Keeps a graph of places, and picks one that it has not visited."),
    "heuristic": _("Finishes what is near and ahead before it looks further."),
    "integrated": _("Explores by rules of thumb, with pauses, distractions and mistakes."),
    "patroller": _("Patrols between random points, and chases and fights the raiders it sees."),
    "sneaker": _("Keeps out of what guards see, waits for a gap, and runs when it is spotted."),
}
