# Is my partner a person? Each player plays three matches with a partner whom a coin has chosen, and
# says after each who that was. Players must be there at the same time: see docs/live.md.
format: 1
slug: hidden-partner
title: Who is your partner?

consent:
  minimum_age: 18
  text: |
    This study asks whether a computer player can pass for a person when you play together.

    You will play three short matches, and answer a question after each. We store your moves in the
    game and your answers, and not your name. You can stop at any time by closing the page.

play:
  quota: 100
  minutes: 12
  steps:
    - type: tutorial
      goal: together
    - type: instructions
      title: Person or computer?
      text: |
        In each match you and a partner carry supplies to one shelter, for one score. The partner
        is as likely to be another participant as a computer, and is a new one each time.

        Play as well as you can, and notice how your partner plays.
    - type: live
      rounds: 3
      agents: [teammate+hands]
      wait_seconds: 90
      questions:
        - id: again
          type: likert
          text: I would like to play with this partner again.
          labels: [Not at all, Hardly, Perhaps, Gladly, Very gladly]
    - type: questionnaire
      title: About you
      blocks: [demographics]
    - type: debrief
      show_results: true
      text: |
        Thank you. We will compare how people rated their computer partners with how they rated
        their human ones.
