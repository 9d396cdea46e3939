"""The schema's checks of several fields speak of a study file. These are the editor's words."""

# A pattern for what the schema says; the boxes that can mend it; what the editor says.
REMEDIES = [
    # Names
    (
        r"the (step|question) id.* '(.*)' is used",
        "blocks id",
        r"two \1s would be named “\2”. Give one of them another “Name in the data”.",
    ),
    (
        r"the source '(.*)' is used",
        "agents recorded uploaded",
        r"“\1” would be in the pool twice. Rename or remove one.",
    ),
    (
        r"the (condition|option|level|item)(?: id)? '(.*)' is used",
        r"\1s",
        r"“\2” is here more than once. Rename or remove the repeats.",
    ),
    # A phase and its steps
    (
        r"'(.*)' is only for '?([\w-]+)",
        "only conditions",
        r"the step “\1” is only for “\2”, which is not a condition of this phase. Add it to "
        "“Conditions” on the phase's page, or take it out of the step's “Only for these "
        "conditions”.",
    ),
    (
        "exactly one debrief",
        "only",
        "the one debrief comes last, and is for everyone. Empty its “Only for these conditions”, "
        "and put every other step before it.",
    ),
    (
        r"a microphone step before '(.*)'",
        "think_aloud",
        r"“\1” records speech. Add a Microphone check and move it before that step, or change "
        "the step's “Think aloud”.",
    ),
    (
        r"a scored play step before '(.*)'",
        "practice",
        r"“\1” replays a run. Put a Play step that is not practice before it, or remove it.",
    ),
    (
        "a play step that is not practice",
        "practice",
        "Playing needs a Play step that is not practice, and takes no Judge clips step. "
        "Add another Play step first.",
    ),
    (
        "a judge step that is not practice",
        "practice",
        "Judging needs a Judge clips step that is not practice, so keep one. "
        "Tick “This is practice” in each of its Play steps.",
    ),
    (
        "expected one game in all",
        "practice",
        "the Play steps that are not practice must have one game. Tick “This is practice”, or "
        "change the game of a step that is already there, and the rest follow.",
    ),
    (
        r"play.steps: (.*) (?:has no tutorial|cannot show a run again)",
        "",
        r"\1 has no such step. Use Instructions or a Questionnaire instead.",
    ),
    # Playing
    (r"(?s)levels: in the text of .*?, (.*)", "levels", r"mend the level's text: \1"),
    (
        r"guards: there are none in (.*)",
        "guards challenge",
        r"\1 has no guards. Empty the guards' boxes, or choose the challenge Sneak.",
    ),
    (
        r"a \.txt file or one of (.*), not '(.*)'",
        "levels challenge",
        r"this challenge has no level “\2”. Choose one of \1, or give the level's text.",
    ),
    (
        r"levels: (.*) has no time for scouting",
        "difficulty",
        r"\1 has no time for scouting. Set “Difficulty” to the default.",
    ),
    (
        r"levels: (.* (?:is played on|places marked).*)",
        "levels challenge",
        r"\1. Change the level, or choose another challenge.",
    ),
    (
        "calibration: ",
        "calibration rounds",
        "the first round would not count. Raise “Rounds” to 2, or untick settling in.",
    ),
    # Judging
    (
        "only pairs have a task",
        "task layout trial",
        "only pairs have a task and a layout. Choose Pair as the “Type of trial”, or set those "
        "to Choose and Side by side.",
    ),
    (
        "feedback: ",
        "feedback practice",
        "only practice may reveal who played. Tick “This is practice”, or untick “Reveal who "
        "played”.",
    ),
    (
        "attention_checks: ",
        "attention_checks trials",
        "a trial has at most one check. Lower “Attention checks”, or raise “Number of trials”.",
    ),
    (
        "checks and screening belong",
        "accept accept_min accept_max",
        "a question about a clip cannot check or turn away anyone. Ask it in a Questionnaire step.",
    ),
    (
        r"'(.*)' needs as sources human and some of (.*)",
        "sources agents recorded uploaded control",
        r"the “Sources” of the step “\1” do not fit the pool. List human and some of \2 there, "
        "or leave them empty.",
    ),
    (
        r"'(.*)' needs as sources (?:at least two|two or more) of (.*)",
        "sources agents recorded uploaded control",
        r"the “Sources” of the step “\1” do not fit the pool. List at least two of \2 there, "
        "or leave them empty.",
    ),
    (
        r"'(.*)' shows (\S+) pairs, which its sources cannot make: (.*)",
        "pairs sources agents recorded uploaded control humans",
        r"the step “\1” cannot make \2 pairs of \3. Change its “Who meets in a pair”, or give "
        "it more sources.",
    ),
    (
        r"'(.*)' can show (\d+) sources side by side, not (\d+)",
        "sources trial agents recorded uploaded control",
        r"the lineup “\1” can show \2 sources, not \3. List some of them as its “Sources”.",
    ),
    (
        "cannot_tell: ",
        "cannot_tell task",
        "“I cannot tell” is an answer to a choice. Set “Task in pairs” to Choose, or untick it.",
    ),
    (
        "adaptive: ",
        "adaptive task practice",
        "adaptive pairs are steered by choices that count. Set “Task in pairs” to Choose and "
        "untick “This is practice”, or untick “Adaptive pairs”.",
    ),
    (
        r"primary_comparison: expected two of (.*), not '(.*)'",
        "primary_comparison agents recorded uploaded control",
        r"the “Primary comparison” of Judging names “\2”, which is not in the pool. Name two of "
        r"\1 there, or empty it.",
    ),
    (
        r"primary_comparison: expected (.*) both to be (.*), in judge",
        "primary_comparison primary_evidence sources trial task practice",
        r"for the “Primary comparison”, \1 must both be \2 in Judge clips steps that are not "
        "practice. Change the comparison or what decides it, or those steps.",
    ),
    (
        "primary_evidence: expected",
        "primary_evidence primary_comparison",
        "name a “Primary comparison”, or set “What decides it” to the default.",
    ),
    # Questions
    (
        r"(accept|correct): '(.*)' is not one of",
        r"\1 options",
        r"“\2” is named as an answer, but is not among the “Options”. Copy it exactly from there.",
    ),
    ("min: expected less", "min max", "make “Least value” less than “Greatest value”."),
    (
        r"the least value, (.*), is more than the greatest, (.*)",
        "min max accept_min accept_max",
        r"no answer is both at least \1 and at most \2. Lower the one, or raise the other.",
    ),
    # The pool
    ("expected 'agents'", "agents control", "add an agent to “Agents”, besides the control."),
    (r"control: expected none, or one of (.*)", "control", r"enter none, or one of \1."),
    (
        "uploaded: videos cannot be mixed",
        "uploaded agents recorded match_score",
        "uploaded videos cannot be mixed or matched with runs played here. Empty this, or else "
        "what it clashes with: “Agents in uploaded videos”, or the other agents and “Match scores "
        "within”.",
    ),
    ("uploaded_as: expected", "uploaded uploaded_as", "name the agents of your table of paths."),
    ("expected 'seconds'", "seconds", "fill this in: every video is cut to this length."),
    (
        r"pool.agents: (.*) cannot play (.*)",
        "agents control challenge",
        r"the pool's agent \1 cannot play \2. Choose another “Challenge” in the Play step, or "
        "other “Agents” in the pool.",
    ),
    (
        r"pool.control: (.*) cannot play ([^.]*).*",
        "control challenge",
        r"the pool's control \1 cannot play \2. Choose another “Control” in the pool, or none.",
    ),
    (
        r"pool.start: (.*)",
        "start seconds least_seconds difficulty challenge",
        r"\1. Lower the pool's “Clips start at second” or “Shortest clip”, or make the Play step's "
        "rounds longer.",
    ),
    (
        r"a judge's (\d+) trials needs .* two humans (\d+) more, .* allow only (\d+)",
        "trials pairs quota sets sets_per_player rounds calibration only practice",
        r"a judge needs \1 sets of clips, and \2 more for pairs of two humans, and there can be "
        r"only \3. Lower “Number of trials” or untick “Human with human” in the Judge clips step, "
        "or allow more sets in the pool.",
    ),
    (
        r"a judge's (\d+) trials needs .* allow only (\d+)",
        "trials quota sets sets_per_player rounds calibration only practice",
        r"each of a judge's \1 trials needs a set of clips of its own, and there can be only \2. "
        "Lower “Number of trials” in the Judge clips step, or raise the players' “Quota” or "
        "“Rounds”, or the pool's “Sets” or “Sets per player”.",
    ),
    # The parts of a study
    ("named 'pool'", "", "Judging needs a pool of clips. Add the pool first, or remove Judging."),
    (
        "named 'play'",
        "uploaded",
        "A study needs Playing, or a pool with “Agents in uploaded videos”. For a study of "
        "videos, make a new one from “Videos of your own game”.",
    ),
    (
        "pool.uploaded: ",
        "uploaded",
        "a study of uploaded videos has Judging and no Playing. For videos, make a new study from "
        "“Videos of your own game”; for a game that is played here, from another template.",
    ),
]
