"""Whether a phase's quota is as large as its latest simulation of power asks."""

from analysis.power import TARGET
from studies.findings import planning
from studies.findings.live import planning as live_planning
from studies.findings.methods.words import count
from studies.models import Phase


def shortfall_of(phase: Phase) -> str:
    """Empty if it is, or if there is no quota or no simulation."""
    study, quota, step = phase.study, phase.design.quota, phase.design.live
    if study.demo or not quota:
        return ""
    if step and (plan := live_planning.latest_plan(study)):
        rows = [row for row in plan["rows"] if row["rounds"] == step.rounds]
        who, each = "people", f" with {count(step.rounds, 'round')} each"
    elif phase.kind == Phase.Kind.JUDGE and (plan := planning.latest_plan(study)):
        rows, who, each = plan["rows"], "judges", ""
    else:
        return ""
    needed = min((row[who] for row in rows if row["power"] >= TARGET), default=None)
    if needed is None:
        return f"No size that was simulated reaches a power of {TARGET:.0%}{each}."
    if quota >= needed:
        return ""
    return (
        f"The quota of {quota} is below the {needed} {who} with whom the simulation reaches a "
        f"power of {TARGET:.0%}{each}."
    )
