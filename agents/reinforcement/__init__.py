"""Policies for `sneak` and `defend` that are learned from reward. See docs/reinforcement.md."""
