"""The functions that `lookalike` offers to notebooks and scripts. See docs/python.md."""

from lookalike.notebooks.namesakes import namesakes_set_aside

with namesakes_set_aside():
    from lookalike.notebooks.packages import read_package
    from lookalike.notebooks.pairs import rank
    from lookalike.notebooks.paths import compare_paths
    from lookalike.notebooks.ratings import analyse

__all__ = ["analyse", "compare_paths", "rank", "read_package"]
