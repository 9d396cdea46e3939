# Judges rate clips that are drawn from a table of positions. To fill the pool:
#   lookalike importpaths paths walks.csv --map level.png
slug: paths
title: Who walks there?
contact: the researcher named in your invitation

consent:
  minimum_age: 18
  text: |
    This study asks whether computer players can pass for people. It takes about three minutes.

    You will watch short videos of a dot that moves on a map. We store your answers, and you can stop at any time.

pool:
  uploaded: [wanderer, planner]
  uploaded_as: paths
  control: planner
  sets: 20
  seconds: 10

judge:
  quota: 40
  steps:
    - type: instructions
      text: The dot in each clip was steered by a person or by a computer. Tell us which you think, and why.
    - type: judge
      trials: 6
    - type: debrief
      text: Thank you. About a third of the clips were steered by people.
