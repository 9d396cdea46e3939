"""Leaves and short spellings for py_trees. Trees share state through their agent, not globally."""

from collections.abc import Callable

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Selector, Sequence

_SUCCESS, _FAILURE, _INVALID = Status.SUCCESS, Status.FAILURE, Status.INVALID


class Leaf(Behaviour):
    """A condition or an action: it succeeds when its function returns true."""

    def __init__(self, name: str, function: Callable[[], bool]) -> None:
        super().__init__(name)
        self._function = function

    def update(self) -> Status:
        return _SUCCESS if self._function() else _FAILURE


def all_of(name: str, *children: Behaviour) -> Behaviour:
    return Sequence(name, memory=False, children=list(children))


def first_of(name: str, *children: Behaviour) -> Behaviour:
    return Selector(name, memory=False, children=list(children))


def tick(node: Behaviour) -> Status:
    """Does what `node.tick_once()` does, which is slow because it words a log line at each step."""
    if type(node) is Leaf:
        node.status = node.update()
    elif (type(node) is Sequence or type(node) is Selector) and not node.memory:
        status = go_on = _SUCCESS if type(node) is Sequence else _FAILURE
        for child in node.children:
            if status is go_on:
                node.current_child, status = child, tick(child)
            elif child.status is not _INVALID:
                child.stop(_INVALID)
        node.status = status
    else:
        node.tick_once()
    return node.status
