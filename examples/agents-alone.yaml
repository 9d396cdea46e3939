# Three agents are ranked against each other. Nobody plays, so the study needs only judges.
slug: agents-alone
title: Which computer player seems most like a person?

consent:
  minimum_age: 18
  text: |
    This study asks which of several computer players seems most like a person. It takes about
    six minutes.

    You will watch short videos of a game, and we store your answers. You can stop at any time.

pool:
  humans: false
  challenges: [houses]
  sets: 12
  agents: [reference+hands, greedy+hands, greedy]
  seconds: 15

judge:
  quota: 60
  minutes: 6
  steps:
    - type: instructions
      text: You will see two clips at a time. Choose the one that seems more like a person's play.
    - type: judge
      trial: pair
      trials: 6
    - type: debrief
      text: Every clip was played by a computer. Your choices tell us which one seems most human.
