slug: varied
demo: true
title: One of everything
consent: {text: We store your keys and answers., ask_to_share: true}
play:
  quota: 100
  conditions: [first, second]
  recruiter: {type: prolific, codes: {completed: DONE}}
  steps:
    - type: questionnaire
      questions:
        - {id: games, type: choice, text: Which, options: [Chess, Go], multiple: true}
        - {id: hours, type: number, text: Hours}
        - {id: skill, type: slider, text: Skill, left: Poor, right: Fine}
        - {id: fun, type: likert, text: Fun, labels: [No, Yes]}
        - {id: why, type: text, text: Why}
        - {id: care, type: attention, text: Choose B, options: [A, B], correct: B}
    - {type: instructions, text: Fetch things.}
    - {type: microphone}
    - {type: play, levels: [house-01], difficulty: hard, seconds: 5}
    - {type: commentary, think_aloud: spoken}
    - {type: debrief, text: Well played.}
pool: {agents: [greedy], start: 1, seconds: 1, control: none}
judge:
  try_the_game: false
  steps:
    - {type: microphone}
    - {type: judge, id: single, trials: 1, practice: true, feedback: true, think_aloud: spoken}
    - {type: judge, id: pair, trial: pair, trials: 1, attention_checks: 1}
    - {type: judge, id: annotation, trial: annotation, trials: 1}
    - {type: debrief, text: Well judged., show_results: true}
