# A study of a web build. `make orchard` zips the game: see docs/builds.md.
slug: orchard
title: The orchard
consent:
  text: |
    You will gather apples in a small game, or rate short clips of it. It takes about three minutes.

    We store a film of the game as you play it, and your answers. Your camera and the rest of your
    screen are never filmed. Other participants may see short clips of your play, without your name.
play:
  quota: 12
  minutes: 3
  steps:
    - type: instructions
      text: Gather as many apples as you can. Walk with the arrow keys, or drag a finger.
    - type: play
      game: build
      build: orchard
      levels: [meadow, grove]
      rounds: 2
      seconds: 20
    - {type: debrief, text: Thank you for playing.}
pool:
  agents: [ambler, greedy]
  seconds: 12
judge:
  quota: 30
  minutes: 3
  steps:
    - type: instructions
      text: First try the game. Then say of each clip whether a person or a computer played it.
    - {type: judge, trials: 6}
    - {type: debrief, text: Thank you for judging.}
