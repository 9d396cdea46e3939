"""A match that several seats play at once: a relay with a clock, which knows no game and no kind
of partner. See docs/live-network.md."""
