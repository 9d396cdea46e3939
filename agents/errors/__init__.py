"""Errors: mistakes of perception and judgment, for any agent. See docs/errors.md."""

from agents.errors.layer import PARAMETERS, with_errors

__all__ = ["PARAMETERS", "with_errors"]
