"""Believability studies of game agents.

For notebooks and scripts, with no settings and no database: `analyse`, `rank`, `compare_paths` and
`read_package`. The modules inside are the site as a whole, and are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["analyse", "compare_paths", "rank", "read_package"]

if TYPE_CHECKING:
    from lookalike.notebooks import analyse, compare_paths, rank, read_package
else:
    # Every process of the site imports this package, and most need no statistics.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'lookalike' has no attribute '{name}'")
        return getattr(import_module("lookalike.notebooks"), name)

    def __dir__():
        return [*globals(), *__all__]
