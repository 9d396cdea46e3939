# Ranks four agents and the humans. The claim is that greedy+hands seems more human than
# greedy without them. Players may let `next-agent.yaml` show their runs again.
slug: ranking
title: Who plays most like a person?
contact: the researcher named in your invitation
licence: CC-BY-4.0

paper:
  # Add data_link once you have published the data.
  limitations: >-
    The hands change reaction times, overshoots, pauses and the time kept for getting home
    together, so the study cannot say which of them judges notice. All four agents are
    hand-written, and none imitates people.
  agents:
    greedy+hands: The agent under test.
    greedy: >-
      The same planner without hands. It also lacks their margin of time, so it turns for home
      2.5 s later.
    reference+hands: Shows whether hands also help an agent that chooses otherwise.
    reference: The planner of reference+hands, without the hands and their margin.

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
  quota_reason: >-
    Twelve players with two runs each make 24 sets. A judge's 17 trials each need a set of their
    own, so seven sets can be lost.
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
  quota_reason: >-
    Sixty judges with twelve ratings each give each of the 144 clips five ratings.
  minutes: 12
  hypothesis: Judges rate greedy+hands as more human-like than greedy.
  primary_comparison: [greedy+hands, greedy]
  margin_reason: >-
    Half a point is half the step between two labels of the scale, so a smaller gap rounds
    to no step at all.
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
