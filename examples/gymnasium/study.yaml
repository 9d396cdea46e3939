# LOOKALIKE_GAMES=examples/gymnasium/mountain_car.py:MountainCar
slug: mountain-car
title: Who is driving?

consent:
  text: |
    This study asks whether computer players can pass for people. It takes about three minutes.

    We store how you play, and your answers. Your runs may be shown to other participants as short
    videos, without your name. You can stop at any time by closing the page.

play:
  quota: 12
  steps:
    - {type: play, game: mountain-car, id: practice, practice: true, seconds: 10}
    - {type: play, game: mountain-car, rounds: 2, seconds: 20}
    - {type: debrief, text: Thank you for playing.}

pool:
  agents: [dawdler, swinger]
  start: 2
  seconds: 12

judge:
  quota: 40
  steps:
    - type: instructions
      text: First try the game yourself. Then you will see clips of it. Who was driving?
    - {type: judge, trials: 8}
    - {type: debrief, text: Thank you for judging.}
