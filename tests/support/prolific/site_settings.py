"""The settings of a whole running site whose Prolific is a stand-in on this computer."""

import os

from lookalike.settings import *  # noqa: F403

PROLIFIC_API = os.environ["STAND_IN_API"]
