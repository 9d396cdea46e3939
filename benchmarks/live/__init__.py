"""The live test's network: do all agree on a match, does the partner stay hidden, and how many
matches fit on a core? See docs/live-network.md."""

# It sets Django up, which the scripts need before they are imported.
from benchmarks import stage  # noqa: F401
