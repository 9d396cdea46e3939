"""Forgetting what was seen."""

from random import Random

from agents.errors.mistake import Mistake
from scavenge import tiles
from scavenge.cells import cells_of, mask_of
from scavenge.items import Item
from scavenge.view import Briefing, View


class Forgetting(Mistake):
    """An item out of sight slips its mind, until its place is in sight again.

    The place then counts as unseen. Otherwise an agent could believe that the house is empty,
    and stop for good.
    """

    def __init__(self, size: float, briefing: Briefing, random: Random) -> None:
        super().__init__(size, briefing, random)
        # For each item's cell, the ticks that it can still be out of sight.
        self._lasts: dict[int, float] = {}
        self._forgotten = 0
        self._items: tuple[Item, ...] = ()
        self._tiles = b""
        self._made_from: object = None

    def see(self, view: View) -> View:
        self._forgotten &= ~view.visible
        self._forgotten |= mask_of(self._fading(view))
        if not self._forgotten:
            return view
        if self._made_from != (source := (self._forgotten, view.items, view.tiles)):
            self._made_from = source
            self._blank_out(view)
        return view._replace(
            items=self._items, tiles=self._tiles, seen=view.seen & ~self._forgotten
        )

    def _fading(self, view: View) -> list[int]:
        """The cells of the items that are forgotten at this tick."""
        kept, faded = view.visible | self._forgotten, []
        for _, cell in view.items:
            if not kept >> cell & 1:
                lasts = self._lasts.pop(cell, None) or self.ticks_to_next()
                if lasts > 1:
                    self._lasts[cell] = lasts - 1
                else:
                    faded.append(cell)
        return faded

    def _blank_out(self, view: View) -> None:
        """As in a true view, the items and the tiles stay the same objects while unchanged."""
        items = tuple(item for item in view.items if not self._forgotten >> item.cell & 1)
        known = bytearray(view.tiles)
        for cell in cells_of(self._forgotten):
            known[cell] = tiles.UNSEEN
        if items != self._items:
            self._items = items
        if known != self._tiles:
            self._tiles = bytes(known)
