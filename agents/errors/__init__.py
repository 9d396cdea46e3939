"""Errors: mistakes of perception and judgment, for any agent. See docs/errors.md."""

from agents.errors.layer import PARAMETERS, applying_to, with_errors

__all__ = ["PARAMETERS", "applying_to", "with_errors"]
