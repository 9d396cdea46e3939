# Tests a fifth agent on the players of `ranking.yaml`, so it needs only judges.
# Load it once those players have played.
slug: next-agent
title: Who plays most like a person?
contact: the researcher named in your invitation
licence: CC-BY-4.0

paper:
  # Add data_link once you have published the data.
  limitations: >-
    The model of context-guided was cloned from greedy, so the study does not show what it would
    gain by learning from people. It makes its choices within the behaviour tree of reference,
    so a difference from greedy need not come from the learning.
  agents:
    context-guided+hands: The agent under test.
    greedy+hands: The agent that the first study tested, as the one to beat.

consent:
  minimum_age: 18
  ask_to_share: true
  text: |
    This study asks which computer players seem most like people.

    You will watch short videos of a game, and we store your answers. You can stop at any time.

pool:
  reuse: [ranking]
  agents: [context-guided+hands, greedy+hands]
  start: 10
  seconds: 15

judge:
  quota: 40
  quota_reason: >-
    Forty judges with twelve ratings each give each of the 96 clips five ratings, as in the
    first study.
  minutes: 10
  not_after: [ranking]
  hypothesis: Judges rate context-guided+hands as more human-like than greedy+hands.
  primary_comparison: [context-guided+hands, greedy+hands]
  margin_reason: >-
    Half a point is half the step between two labels of the scale, so a smaller gap rounds
    to no step at all.
  steps:
    - type: questionnaire
      blocks: [demographics, gaming]
    - type: instructions
      text: Each clip was played by a person or by a computer. Tell us which you think.
    - type: judge
      trials: 12
      reason: optional
    - type: debrief
      text: One clip in four was played by a person.
