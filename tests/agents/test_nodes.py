from itertools import product

from py_trees.decorators import Inverter
from py_trees.display import ascii_tree

from agents.builtin.nodes import Leaf, all_of, first_of, tick


def tree_of(answers, asked):
    def leaf(number):
        return Leaf(str(number), lambda: asked.append(number) or answers[number])

    choice = first_of("choice", all_of("both", leaf(0), leaf(1)), Inverter("not", leaf(2)))
    return all_of("root", choice, first_of("last", leaf(3), leaf(4)))


def test_a_tick_asks_and_shows_what_one_of_py_trees_does():
    answers, we_asked, they_asked = [], [], []
    ours, theirs = tree_of(answers, we_asked), tree_of(answers, they_asked)
    for each in product((True, False), repeat=5):
        answers[:] = each
        theirs.tick_once()
        assert tick(ours) is theirs.status
        assert we_asked == they_asked
        assert ascii_tree(ours, show_status=True) == ascii_tree(theirs, show_status=True)
        assert ours.tip().name == theirs.tip().name
