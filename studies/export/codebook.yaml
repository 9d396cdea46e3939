# Every column of the data package, as [type, description]. An export refuses any other column.

shared:
  - &simulated [boolean, "Whether a script stood in for a person in what this row is about."]
  - &participant [string, "The participant's random id. It differs between phases."]
  - &step [string, "The step's id in the study file."]
  - &run [string, "The run's id."]
  - &set [string, "The id of the set: one run of each source on the same level and seed."]
  - &clip [string, "The clip's id. Sets share a clip where their runs' inputs were identical."]
  - &source [string, "Who played: human, or an agent's name."]
  - &player [string, "Who the human was: a participant, or a name from a manifest. Empty for agents."]
  - &challenge [string, "The challenge that the set was played in."]
  - &level [string, "The level's name."]
  - &level_hash [string, "Identifies the level by its content."]
  - &trial [string, "The trial's id."]
  - &side [integer, "0, or among several clips 0 for clip A, the left or first, 1 for clip B, and so on."]
  - &condition [string, "The condition that the participant was put in, if the phase has any."]
  - &question [string, "The question's id in the study file."]
  - &answer [string, "The answer as given. Empty if it was skipped."]
  - &nth_answer [integer, "Numbers the choices that were ticked in one question, from 1."]
  - &reason [string, "The judge's own words on why."]
  - &take [string, "The id of the unbroken recording of a voice."]
  - &while_playing [boolean, "Whether it was spoken during the run, not while watching it."]
  - &t [number, "Seconds since the run began, at the pace of its clips. In scavenge, scouting is included."]
  - &x [number, "Squares from the level's left edge. In scavenge, a square is a tile."]
  - &y [number, "Squares from the level's top edge."]
  - &seat [integer, "Which of a game's players it was, from 0. Always 0 for one who played alone."]
  - &of_a_showing {showings: [trial, side], participants: [judge], clips: [set, source]}
  - &showing
    trial: *trial
    side: *side
    judge: [string, "The participant who judged."]
    condition: *condition
    step: *step
    position: [integer, "The trial's place in the judge's step, from 1."]
    practice: [boolean, "Whether the trial was for practice."]
    set: *set
    challenge: *challenge
    clip: *clip
    same_run: [string, "The clip's id or, if sets cut one run to several lengths, that of the shortest."]
    source: *source
    player: *player
    simulated_judge: [boolean, "Whether the judge was a script."]
    simulated_clip: [boolean, "Whether the human of the clip's set was a script."]
    simulated: *simulated
    analysed: [boolean, "False for practice, and for the sets and judges in exclusions."]
  - &note
    start: [number, "The second of the clip, or of the player's own run, that the note is about."]
    end: [number, "Where the note's stretch ends, in seconds. Empty for a moment."]
    note: [string, "The note's text."]
    seems: [string, "human-like or machine-like, if it was marked."]
    origin: [string, "typed or, if spoken, machine-made, corrected or untranscribed."]
    heard: [string, "The speech model's text, before any correction."]
    utterance: [integer, "The id of what was said in one breath."]
    take: *take
    audio_start: [number, "Seconds into the take at which the utterance begins."]
    audio_end: [number, "Seconds into the take at which the utterance ends."]

# A type of trial describes its own table, which also has these.
of_a_trial_type:
  joins: *of_a_showing
  columns: *showing

tables:
  participants:
    row: person in one phase
    key: [participant]
    columns:
      participant: *participant
      phase: [string, "play or judge."]
      simulated: *simulated
      version: [integer, "The version of the design, and so of the consent text, that they got."]
      condition: *condition
      allows_audio: [boolean, "Whether they agreed to their voice being recorded."]
      allows_sharing: [boolean, "Whether they agreed to their data being shared openly."]
      consented_at: [datetime, "When they consented."]
      finished_at: [datetime, "When they reached the end. Empty if they did not."]
      turned_away: [string, "slow-device, screened-out or misunderstood, if they were sent away."]
      flags: [string, "Any of speeding, straight-lining, unwatched and shared-browser."]
      excluded_because: [string, "Why they were excluded, if they were."]
      completion_code: [string, "The code that they were given. Empty in a package for sharing."]
      pilot: [boolean, "Whether they took part in the pilot."]
      recruiter: [string, "The recruiter in their version of the design, such as prolific. Empty in a package for sharing."]
      allows_reuse: [boolean, "Whether they agreed to later studies using their runs. Empty if they were not asked."]
      from_study: [string, "For a player whose runs were reused, the slug of their own study, which has the rest about them under the same id."]

  steps:
    row: step that a participant reached
    key: [participant, step]
    joins: {participants: [participant]}
    columns:
      participant: *participant
      simulated: *simulated
      step: *step
      position: [integer, "The step's place among the participant's steps, from 1."]
      began_at: [datetime, "When they consented, or left the step before. Empty if not recorded."]
      left_at: [datetime, "When they left it. Empty for the last that they reached, or if not recorded."]
      seconds: [number, "The time from began_at to left_at by the server's clock, breaks included. Empty if that ran backwards."]

  answers:
    row: answer in a questionnaire, or choice ticked
    key: [participant, step, question, nth]
    joins: {participants: [participant]}
    columns:
      participant: *participant
      simulated: *simulated
      step: *step
      question: *question
      answer: *answer
      nth: *nth_answer

  checks:
    row: try at an attention or comprehension check
    key: [participant, step, check, attempt]
    joins: {participants: [participant]}
    columns:
      participant: *participant
      simulated: *simulated
      kind: [string, "attention or comprehension."]
      step: *step
      check: [string, "The check's name within its step."]
      attempt: [integer, "Which try this was, from 1."]
      passed: [boolean, "Whether the answer was right."]

  groups:
    row: random group that a participant was put in
    key: [participant, factor]
    joins: {participants: [participant]}
    columns:
      participant: *participant
      simulated: *simulated
      factor: [string, "What was decided by chance, or `language`, which the participant chose."]
      group: [string, "The group that they were put in."]

  exclusions:
    row: participant, set or run that the analysis leaves out
    key: [unit, id]
    columns:
      unit: [string, "participant, set or run."]
      id: [string, "Its id in the table of that name."]
      simulated: *simulated
      reason: [string, "Why it is left out."]

  levels:
    row: level that was played
    key: [level_hash]
    columns:
      level_hash: *level_hash
      level: *level
      width: [integer, "In squares, the unit of x and y and of the heatmaps."]
      height: [integer, "In the same unit as width."]
      edges: [string, "For an uploaded map, its game's coordinates at the left, top, right and bottom."]
      file: [string, "The level's text, or an uploaded map's picture, in this package."]

  runs:
    row: run of a person or an agent
    key: [run]
    joins: {participants: [participant], levels: [level_hash]}
    columns:
      run: *run
      source: *source
      simulated: *simulated
      participant: *participant
      step: *step
      round: [integer, "The run's place in its step, from 1."]
      order: [string, "The order of levels that the player got."]
      purpose: [string, "scored, practice or calibration."]
      replacement: [boolean, "Whether it was the second try after an interrupted run."]
      game: [string, "The name of the game."]
      name_in_table: [string, "What an imported table of paths calls the run. A package for sharing leaves it out."]
      goal: [string, "What the player was to do, if the game has several goals."]
      level: *level
      level_hash: *level_hash
      seed: [integer, "Decides all that the game leaves to chance."]
      rules_version: [integer, "The version of the game's rules."]
      analysed: [boolean, "Whether the run is part of the scores and heatmaps."]
      state: [string, "open, ended, or checked once the server has gone through it."]
      verified: [boolean, "Whether the server played the run again from its inputs, and found it sound. False for a game that cannot be replayed, and for an upload."]
      flags: [string, "Any of paused, hidden, reloaded, slow, lagging, motionless, unverified (the check found a problem) and failed (the game broke down)."]
      problem: [string, "What the check found wrong, or why the game broke down. A package for sharing leaves out the latter."]
      device: [string, "What it was played with, as the browser reported."]
      fps: [number, "Frames drawn a second, as the browser reported."]
      lag_ms: [number, "Where the server stepped the game: nine in ten round trips to the player took at most this many milliseconds."]
      dropped_frames: [number, "Where the run was filmed: the share of its ticks that got no new picture."]
      first_move_seconds: [number, "Seconds before the first move."]
      points: [number, "The score on the game's own scale, which may be negative. In defend, the squad's: 10 if the shelter stands, 3 a raider, -10 a fall and -0.1 a bump. Empty if the game scores only in shares, or not at all."]
      weight: [integer, "In scavenge, the weight delivered."]
      collection: [number, "The share of the goal that was met, from 0 to 1. In sneak, the share of health brought out through the exit. In defend, the share of the raiders that were downed. Empty, as completion and full are, if the game does not score in shares."]
      normalised: [number, "In scavenge, the weight delivered, over the weight in a standard house."]
      completion: [integer, "1 for finishing the goal, or in scavenge for ending in the shelter, else 0. In together, both must be inside. In defend, 1 if the shelter stands."]
      full: [number, "The overall score from 0 to 1, which bonuses follow. In scavenge, the mean of collection and completion. In together, the score is the team's, and each player who got in earns half of the completion. In defend, the points over the most that were to be had, or 0 if they are negative."]
      coverage: [number, "In scavenge, the share of walkable tiles that were seen."]
      seconds: [number, "How long the run lasted, if its score says so."]
      file: [string, "The run's recording in this package: its rules, and its inputs in the game's own form. That of a match holds every seat's inputs, so a package for sharing has it only if all who played agreed."]
      film: [string, "The film of a whole run that cannot be replayed, if clips were asked for. A package for sharing has none."]
      seat: *seat
      share_of_haul: [number, "In together, this seat's share of the weight that the team delivered. Empty if that was none. Like the next six, it is left out of a package for sharing unless the partner agreed too."]
      distance_apart: [number, "In together and defend, the mean distance to the nearest other player, in tiles as the crow flies."]
      seconds_in_same_room: [number, "In together, the time spent in the same room as the partner."]
      rooms_shared: [integer, "In together, the rooms in which both picked something up."]
      contested_items: [integer, "In together, the items that either picked up while the other saw them from within 3 tiles, and had room for them."]
      seconds_near_ally: [number, "In defend, the time spent standing within 3 tiles of an ally who stood too."]
      share_of_raiders: [number, "In defend, this seat's share of the raiders that the squad downed, by the last strike. Empty if it downed none."]
      raiders_downed: [integer, "In defend, the raiders that the whole squad downed. The table measures has this seat's own."]
      falls: [integer, "In defend, how often any defender fell."]
      bumps: [integer, "In defend, how often any defender walked into something."]
      shelter_health: [integer, "In defend, the hits that the shelter could still take at the end."]

  measures:
    row: part of a run of scavenge
    key: [run, part]
    joins: {runs: [run]}
    columns:
      run: *run
      simulated: *simulated
      part: [string, "scouting, first_half or second_half."]
      seconds: [number, "How long the part was played."]
      items: [integer, "Items picked up, or targets tagged."]
      weight: [integer, "The weight of those items, delivered or not."]
      deliveries: [integer, "Times that the bag was emptied."]
      mean_load: [number, "The weight of a delivery on average, or 0 if there was none."]
      bumps: [integer, "Times that the avatar came into contact with a wall or furniture."]
      seconds_moving: [number, "Seconds in which the position changed."]
      distance: [number, "The length of the path, in tiles."]
      pauses: [integer, "Standstills of half a second or more, not counting forced ones."]
      turns: [integer, "Times that the held direction changed."]
      rooms: [string, "The rooms, in the order visited."]
      coverage: [number, "The share of reachable tiles seen by the end of the part."]
      damage: [integer, "Health lost to shots. Empty where the goal has no guards or raiders."]
      times_spotted: [integer, "Times that a guard who was not chasing saw the player. Empty where the goal has no guards."]
      seconds_chased: [number, "Seconds in which at least one guard was chasing. Empty where the goal has no guards."]
      strikes: [integer, "In defend, this seat's strikes that hit a raider."]
      raiders_downed: [integer, "In defend, the raiders to which this seat gave the last strike."]
      falls: [integer, "In defend, how often this seat fell."]

  gamemeasures:
    row: thing that a game measured in a run, and that no other table has a column for
    key: [run, measure]
    joins: {runs: [run]}
    columns:
      run: *run
      simulated: *simulated
      measure: [string, "The game's name for it. That of a further part of the score begins with `score.`"]
      value: [string, "A number, text, or a list as JSON."]

  trajectories:
    row: tenth of a second of a run, if its game gives a path
    key: [run, t]
    joins: {runs: [run]}
    columns:
      run: *run
      simulated: *simulated
      t: *t
      x: *x
      y: *y
      heading: [number, "Where the avatar faced, in degrees clockwise from east, to a sixteenth of a turn. In a game that gives only positions, it is the direction of the latest move, and 0 before the first."]
      seat: *seat

  events:
    row: thing that happened in a run
    key: [run, nth]
    joins: {runs: [run]}
    columns:
      run: *run
      simulated: *simulated
      nth: [integer, "The event's place in its run, from 1."]
      tick: [integer, "When it happened, at 30 ticks a second."]
      t: *t
      event: [string, "The game's name for it. In scavenge: go (scouting ends), half (half time), bump, pickup, refuse, deliver or tag. Among guards, spotted and hit. In defend, wave (one begins), strike (a raider is hurt), down (it takes the last strike), hit, fall, and breach (the shelter is hit). Every seat gets wave and breach."]
      x: *x
      y: *y
      items: [string, "What it concerned. In scavenge, the kinds of item."]
      seat: *seat

  sets:
    row: set of runs that are compared
    key: [set]
    joins: {participants: [player]}
    columns:
      set: *set
      simulated: *simulated
      player: [string, "The participant who played. Empty for uploads, and without humans."]
      challenge: *challenge
      level: *level
      dropped_because: [string, "Why the set was dropped, if it was."]
      dropped_source: [string, "The source whose run caused that."]
      from_study: [string, "The slug of the earlier study in which its human run was played, if it was reused."]

  clips:
    row: source in a set
    key: [set, source]
    joins: {sets: [set], runs: [run]}
    columns:
      set: *set
      clip: *clip
      source: *source
      simulated: *simulated
      player: *player
      run: *run
      start_tick: [integer, "The tick of the run at which the clip begins, at 30 a second."]
      end_tick: [integer, "The tick at which it ends."]
      file: [string, "The video in this package, if clips were asked for."]

  commentary:
    row: note by a player on their own run
    key: [comment_id]
    joins: {participants: [participant], takes: [take]}
    columns:
      <<: *note
      comment_id: [integer, "The id of the player's note."]
      participant: *participant
      simulated: *simulated
      run: *run
      while_playing: *while_playing

  showings:
    row: clip shown in a trial
    key: [trial, side]
    joins: {participants: [judge], clips: [set, source]}
    columns:
      <<: *showing
      trial_type: [string, "The type of the trial."]
      shown_at: [datetime, "When the trial was first shown."]
      answered_at: [datetime, "When it was answered. Empty if it was not."]
      seconds_to_answer: [number, "How long the answer took, beyond the time that the clips need. Empty if the server's clock was set back meanwhile."]
      watched: [number, "The share of the clip that was played, as the browser reported."]

  playback:
    row: play, pause, seek, stall or end of a clip
    key: [trial, side, nth]
    joins: {showings: [trial, side]}
    columns:
      trial: *trial
      side: *side
      simulated: *simulated
      event: [string, "play, pause, seek, stall or end."]
      clip_seconds: [number, "Where the clip was."]
      page_seconds: [number, "Seconds since the page opened."]
      nth: [integer, "The event's place in its showing, from 1."]

  ratings:
    row: rating of a clip
    key: [trial, side]
    joins: *of_a_showing
    columns:
      <<: *showing
      rating: [integer, "The point of the scale, from 1 for the most machine-like."]
      reason: *reason

  trialanswers:
    row: answer to a judge step's own question. After a choice it is about the clip chosen, after an order the first, and after a tie it has a row for each clip
    key: [trial, side, question, nth]
    joins: *of_a_showing
    columns:
      <<: *showing
      question: *question
      answer: *answer
      nth: *nth_answer

  notes:
    row: note by a judge on a clip
    key: [note_id]
    joins: {<<: *of_a_showing, takes: [take]}
    columns:
      <<: [*note, *showing]
      about_both: [boolean, "Whether the utterance is also a note on the trial's other clips."]
      x: [number, "The place clicked, as a share of the clip's width from its left."]
      y: [number, "The place clicked, as a share of the clip's height from its top."]
      note_id: [integer, "The id of the judge's note."]

  detections:
    row: viewing in which the judge could have marked the clip as machine-like
    key: [trial, side]
    joins: *of_a_showing
    columns:
      <<: *showing
      instrument: [string, "How they could mark it: annotations, notes or notes_among_several."]
      seconds: [number, "The second of the clip of the earliest such mark, or else the clip's length."]
      detected: [boolean, "Whether there is such a mark. If not, the time is censored."]
      clip_seconds: [number, "The clip's length."]
      noted_after_end: [boolean, "Whether the only such mark is a note written after the clip had ended, which is not counted."]
      replayed: [boolean, "Whether the judge went back over the marked moment, so that the mark may be hindsight."]

  takes:
    row: unbroken recording of a voice
    key: [take]
    joins: {participants: [participant]}
    columns:
      take: *take
      participant: *participant
      simulated: *simulated
      trial: *trial
      run: *run
      while_playing: *while_playing
      file: [string, "The audio in this package, if it was asked for and is allowed."]

  codes:
    row: theme in the researchers' codebook for notes
    key: [code]
    columns:
      code: [integer, "The code's id."]
      about: [string, "judges for their notes, or players for their commentary."]
      group: [string, "The group of themes that it belongs to."]
      name: [string, "The theme's name."]
      description: [string, "When the code applies."]

  codings:
    row: code that a coder gave to a note, or note in which they found none
    key: [coding, nth]
    joins: {notes: [note_id], commentary: [comment_id], codes: [code]}
    columns:
      coding: &coding [integer, "The id of one coder's reading of one note."]
      nth: [integer, "Numbers the codes of one reading, from 1."]
      note_id: &read_note [integer, "The judge's note that was read, if it was one."]
      comment_id: &read_comment [integer, "The player's note that was read, if it was one."]
      simulated: *simulated
      coder: &coder [integer, "The coder, numbered from 1 in the order in which they began."]
      code: [integer, "The code given. Empty if none applied."]
      coded_at: [datetime, "When the note was coded."]
      analysed: &counts [boolean, "False if the coder was left out, or the note is not analysed."]

  readings:
    row: code of the codebook, for each note that a coder has read
    key: [coding, code]
    joins: {notes: [note_id], commentary: [comment_id], codes: [code]}
    columns:
      coding: *coding
      note_id: *read_note
      comment_id: *read_comment
      simulated: *simulated
      coder: *coder
      code: [integer, "The code's id."]
      read: [boolean, "Whether the note was read for this code. False if the code was added later."]
      given: [boolean, "Whether the coder gave the code. Empty if the note was not read for it."]
      analysed: *counts

  matches:
    row: match of a live test or of a squad
    key: [match]
    columns:
      match: &match [string, "The match's id."]
      draw: &draw [string, "The id of one toss of the coin: of a match of two people, or of two matches with agents. A squad's match has one of its own, and no coin."]
      step: *step
      simulated: *simulated
      level: *level
      seed: [integer, "The seed of its game. The matches of one draw share it, and the level."]
      randomised: [boolean, "False if someone was alone past the limit, and so could only get an agent. Always false for a squad."]
      state: [string, "playing, over, or void if the server lost it."]
      flags: [string, "The flags of all its seats, also of one whose player has withdrawn; and excluded, if an excluded player of its draw has withdrawn. With any, it is not analysed."]
      drawn_at: [datetime, "When its players were drawn."]
      starts_at: [datetime, "When play began."]
      ended_at: [datetime, "When it ended."]

  seats:
    row: person or agent in a match, but for those who have withdrawn
    key: [match, seat]
    joins: {matches: [match], participants: [participant], runs: [run]}
    columns:
      match: *match
      seat: *seat
      participant: [string, "Who sat in the seat. Empty for an agent."]
      source: *source
      partner_source: &partner_source [string, "Who the partner was: human, or an agent's name. In a squad, the allies' name for the person, and human for an ally."]
      simulated: *simulated
      round: &live_round [integer, "Which of the person's rounds it was, from 1."]
      replacement: [boolean, "Whether it took the place of a void match."]
      run: [string, "The seat's run. Empty if a partner has withdrawn, since it held their keys."]
      seconds_waited: [number, "The person's time in the waiting room, with its page in view."]
      late_ticks: [integer, "Ticks whose keys came after the fixed delay, and so counted as unchanged."]
      round_trip_ms: [number, "The round trip to the server, as the person's page measured it."]
      flags: [string, "Any of left, late, idle, hidden, reloaded, nonsense, failed, slow and unverified."]
      points: [number, "The team's points."]
      collection: [number, "The share of the items that the team collected, or of the raiders that it downed."]
      left_out: &left_out [string, "The first reason why the person's rating is not analysed: not-randomised, playing, void, excluded (anyone in the draw), a flag of their own, partner- and a flag, or unrated."]

  partnerratings:
    row: rating of a hidden partner
    key: [match, seat]
    joins: &of_a_seat {seats: [match, seat], participants: [judge]}
    columns:
      <<: &partnered
        match: *match
        seat: *seat
        draw: *draw
        judge: [string, "The participant who played, and then rated their partner."]
        condition: *condition
        round: *live_round
        source: *partner_source
        partner: [string, "The participant who was the partner. Empty for an agent, or if they have withdrawn."]
        simulated_judge: [boolean, "Whether the judge was a script."]
        simulated_partner: [boolean, "Whether a script stood in for a human partner."]
        simulated: *simulated
        analysed: [boolean, "Whether it is in the live verdict."]
      left_out: *left_out
      rating: [integer, "From 1, the machine's end of the scale, to the human's end."]
      reason: *reason
      answered_at: [datetime, "When the rating was given."]

  partneranswers:
    row: answer to a live step's own question, or choice ticked
    key: [match, seat, question, nth]
    joins: *of_a_seat
    columns:
      <<: *partnered
      question: *question
      answer: *answer
      nth: *nth_answer

  surveys:
    row: outside questionnaire that a participant opened, or that a script went past
    key: [participant, step]
    joins: {participants: [participant]}
    columns:
      participant: *participant
      simulated: *simulated
      step: *step
      survey_key: [string, "The key that the questionnaire was given, for joining its answers. Empty in a package for sharing."]
      opened_at: [datetime, "When they first opened it. Empty for a script that did not."]
      ended_at: [datetime, "When they came back, or went on without it."]
      outcome: [string, "redirect or code, if they came back with the code from its end; skipped; or empty if they did neither."]
