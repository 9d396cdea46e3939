"""A game that was played elsewhere, of which we have only positions over time."""
