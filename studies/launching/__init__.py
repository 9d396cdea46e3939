"""Launching a phase on Prolific: its draft, what it costs, and publishing it."""
