# Ranks four agents and the humans. The claim is that greedy+hands seems more human than
# its ablation, greedy. Players may let `next-agent.yaml` show their runs again.
slug: ranking
title: Who plays most like a person?
contact: the researcher named in your invitation
licence: CC-BY-4.0

consent:
  minimum_age: 18
  ask_to_share: true
  ask_to_reuse: true
  text: |
    This study asks which computer players seem most like people.

    We store the keys that you press in the game, and your answers. Your runs may be shown to
    other participants as short videos, without your name. You can stop at any time.

play:
  quota: 12
  minutes: 6
  steps:
    - type: questionnaire
      blocks: [demographics, gaming]
    - type: tutorial
    - type: play
      challenge: houses
      rounds: 2
    - type: debrief
      text: Judges will now try to tell your runs from those of computer players.

pool:
  agents: [greedy+hands, greedy, reference+hands, reference]
  control: random
  start: 10
  seconds: 15

judge:
  quota: 60
  minutes: 12
  primary_comparison: [greedy+hands, greedy]
  steps:
    - type: questionnaire
      blocks: [demographics, gaming]
    - type: instructions
      text: |
        Each clip was played by a person or by a computer. First you will rate single clips.
        Then you will see two at a time, which may both be a computer's.
    - type: judge
      id: ratings
      trials: 12
      reason: optional
      attention_checks: 1
      questions:
        - id: skill
          type: likert
          text: How well did they play?
          labels: [Very badly, Badly, Neither, Well, Very well]
    - type: judge
      id: pairs
      trial: pair
      pairs: [human-agent, agent-agent]
      cannot_tell: true
      trials: 5
      reason: none
    - type: debrief
      text: One clip in six was played by a person.
