"""A researcher's own web build: its adapter, and what `checkgame` tries. See docs/builds.md."""
