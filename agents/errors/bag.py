"""Misjudging the bag."""

from agents.errors.mistake import Mistake
from scavenge.items import WEIGHTS, Item
from scavenge.view import View

_KIND_WEIGHING = {weight: kind for kind, weight in WEIGHTS.items()}


class MisjudgedBag(Mistake):
    """Takes the load to be 1 less than it is, until the bag changes or refuses an item."""

    _bag: tuple[Item, ...] = ()
    _believed: tuple[Item, ...] | None = None

    def see(self, view: View) -> View:
        if view.bag != self._bag:
            self._bag = view.bag
            # A bag that seemed empty would never be delivered.
            errs = sum(item.weight for item in view.bag) > 1 and self.random.random() < self.size
            self._believed = _lighter(view.bag) if errs else None
        if "refuse" in view.events:
            self._believed = None
        return view._replace(bag=self._believed) if self._believed else view


def _lighter(bag: tuple[Item, ...]) -> tuple[Item, ...]:
    """The last item is taken for a lighter kind or, if there is none, overlooked."""
    kind = _KIND_WEIGHING.get(bag[-1].weight - 1)
    return (*bag[:-1], bag[-1]._replace(kind=kind)) if kind else bag[:-1]
