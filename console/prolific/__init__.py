"""Launching a phase on Prolific, following it there, and paying."""
