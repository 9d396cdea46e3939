"""Comparing sources by where they went, from positions over time alone. See docs/paths.md."""
