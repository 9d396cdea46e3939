slug: starter
title: A short first study

consent:
  minimum_age: 18
  ask_to_reuse: true
  text: |
    This study asks whether computer players can pass for people. It takes about three minutes.

    We store the keys that you press in the game, and your answers. Your runs may be shown to
    other participants as short videos, without your name. You can stop at any time.

play:
  quota: 6
  minutes: 3
  steps:
    - type: instructions
      text: Carry as much as you can to the shelter, and be inside when the time is up.
    - type: play
      rounds: 2
      difficulty: hard
      seconds: 30
    - type: debrief
      text: Judges will now try to tell your runs from those of computer players.

pool:
  agents: [reference+hands]
  seconds: 15

judge:
  quota: 30
  minutes: 3
  try_the_game: false
  steps:
    - type: instructions
      text: Each clip was played by a person or by a computer. Tell us which you think, and why.
    - type: judge
      trials: 3
    - type: debrief
      text: One of the three clips was played by a person.
