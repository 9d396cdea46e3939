"""A ranking of sources from choices between pairs of clips. See docs/pairs.md.

A table of pairs has the columns `judge`, `left`, `right` (sources) and `winner` (`left`, `right` or
`tie`), and maybe `left_clip`, `right_clip`, `set`, `player` and `trial`.

    reading -> choices -> davidson, links, intervals -> strengths -> summary -> presenting

`adaptive` chooses the pairs to show. `simulation` and `power` plan a study's size.
"""
