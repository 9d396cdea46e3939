"""What a search has done so far, as it is stored."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from agents.agent import AgentError

Stage = Literal["global", "local"]


class Trial(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    stage: Stage
    settings: dict[str, float]
    # Empty if the agent failed with these settings.
    reading: list[float] = []
    failure: str = ""


class State(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1] = 1
    # All that a trial's outcome depends on, besides its settings.
    question: dict[str, str]
    trials: list[Trial] = []


def resume(text: str, question: dict[str, str], names: set[str]) -> State:
    if not text:
        return State(question=question)
    try:
        state = State.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        reason = f"{'.'.join(map(str, first['loc'])):.60}: {first['msg']}".removeprefix(": ")
        raise AgentError(f"this is not the state of a search, in format 1 ({reason})") from None
    if other := [name for name in question if state.question.get(name) != question[name]]:
        raise AgentError(f"this state is of another search, which differs in: {', '.join(other)}")
    sizes = {len(trial.reading) for trial in state.trials if not trial.failure}
    if len(sizes) > 1 or 0 in sizes or any(each.settings.keys() != names for each in state.trials):
        raise AgentError("the state of this search is damaged")
    return state
