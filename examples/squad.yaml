# Can an agent pass for the person in a squad? People defend a shelter beside three agents. The pool's
# agents then take the same seat beside the same allies, and judges rate that seat: see docs/squad-study.md.
format: 1
slug: squad
title: Defend the shelter
contact: the researcher named in your invitation

consent:
  minimum_age: 18
  text: |
    This study asks whether people can tell a human defender from a computer in a simple game.

    You will play two short matches beside computer allies, or rate short clips. We store your moves
    in the game and your answers, and not your name. Clips of your matches may be shown to other
    participants. You can stop at any time by closing the page.

play:
  quota: 20
  minutes: 6
  steps:
    - type: tutorial
      goal: defend
    - type: live
      challenge: defend
      defenders: 4
      advantages: [double_damage]
      rounds: 2
      agents: [patroller+hands]
    - type: debrief
      text: Thank you. Other people will now try to tell your play from a computer's.

pool:
  agents: [patroller+hands]
  control: patroller
  start: 2
  seconds: 20
  sets_per_player: 2

judge:
  quota: 40
  minutes: 8
  steps:
    - type: instructions
      title: Person or computer?
      text: |
        In each clip, four defenders keep raiders from a shelter. One of them is marked, and may be
        a person or a computer. The other three are always computers.
    - type: judge
      trial: single
      trials: 6
    - type: debrief
      text: Thank you. We will compare how the people and the computers were rated.
