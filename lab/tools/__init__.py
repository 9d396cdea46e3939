"""What the lab can do. A tool is one module here, and one template for its results."""

from lab.tools.compare import CompareConditions
from lab.tools.judge import Judge
from lab.tools.regress import Compare, SaveBaseline
from lab.tools.reinforce import Reinforce
from lab.tools.tool import Tool
from lab.tools.train import Train
from lab.tools.tune import Tune

_ALL: tuple[type[Tool], ...] = (
    Train,
    Judge,
    Tune,
    CompareConditions,
    SaveBaseline,
    Compare,
    Reinforce,
)

TOOLS = {tool.name: tool for tool in _ALL}
# Their labels, by the name in their address.
PAGES = {
    "train": "Train",
    "judge": "Automatic judge",
    "tune": "Tune",
    "compare": "Compare",
    "regress": "Regress",
    "reinforce": "Reinforce",
}
