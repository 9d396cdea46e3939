"""Agents for `defend`."""
