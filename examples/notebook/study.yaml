# The study behind simulated-study.zip. Scripts played and judged it, and no person took part.
# To make such a package, load this file, open both phases in the console, and run:
#
#     lookalike rehearse simulated-study --players 12
#     lookalike rehearse simulated-study --judges 30
#     lookalike exportstudy simulated-study simulated-study.zip
slug: simulated-study
title: A simulated study
demo: true

consent:
  text: This study is only for scripts. We store their keys and their answers.

play:
  steps:
    - type: play
      levels: [house-01]
      difficulty: hard
      seconds: 5
    - type: debrief
      text: Thank you.

pool:
  agents: [reference+hands, greedy]
  start: 0
  seconds: 5

judge:
  try_the_game: false
  steps:
    - type: questionnaire
      questions:
        - {id: plays, type: choice, text: "Do you play video games?", options: [Often, Seldom]}
    - {type: judge, id: rate, trials: 8}
    - {type: judge, id: choose, trial: pair, pairs: any, cannot_tell: true, trials: 4}
    - type: debrief
      text: Thank you.
