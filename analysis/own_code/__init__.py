"""Imports a researcher's own class, for agents and adapters alike. See docs/own-agent.md.

It lies in the lowest layer so that both can reach it, and needs only the standard library.
Only the operator may say what it loads: never a study file or a request.
"""

from analysis.own_code.loading import LoadError, load
from analysis.own_code.namesakes import put_ours_first

__all__ = ["LoadError", "load", "put_ours_first"]
