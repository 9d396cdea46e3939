# Tests a fifth agent on the players of `ranking.yaml`, so it needs only judges.
# Load it once those players have played.
slug: next-agent
title: Who plays most like a person?
contact: the researcher named in your invitation
licence: CC-BY-4.0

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
  minutes: 10
  not_after: [ranking]
  primary_comparison: [context-guided+hands, greedy+hands]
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
