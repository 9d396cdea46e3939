import pytest

from agents import registry
from agents.builtin.guided.model import Model
from agents.builtin.guided.options import ITEM
from agents.episodes import quietly
from agents.training.debiasing import debias
from agents.training.layers import stages
from tests.agents.test_gail import choosing_items_by
from tests.agents.test_training import runs


def test_what_playing_does_to_the_choices_is_taken_off_the_weights():
    cloned = Model.from_data(choosing_items_by({"log walk": -4}).model)
    # As if its errors made it choose at random.
    erring = registry.spec_of(choosing_items_by({}))

    def play(episode):
        return registry.run_spec(erring, episode.setup, episode.seed).recording()

    corrected = debias(cloned, [run.recording for run in runs()], play, 0, quietly)
    assert corrected.weights[ITEM]["log walk"] == pytest.approx(-8, abs=1.5)


def test_only_a_clone_with_errors_is_corrected():
    def layers(errors, is_clone):
        return [stage.layer for stage in stages(True, errors, is_clone, 100)]

    assert layers(errors=True, is_clone=True) == ["hands", "errors", "choices", "errors", "hands"]
    assert layers(errors=True, is_clone=False) == ["hands", "errors", "hands"]
    assert layers(errors=False, is_clone=True) == ["hands"]
