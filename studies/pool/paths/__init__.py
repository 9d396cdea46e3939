"""A pool that is drawn from one table of paths. See docs/paths.md."""
