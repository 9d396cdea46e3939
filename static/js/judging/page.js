// A trial's page.

import { draftOf } from "../participant/draft.js";
import { keepAnswers } from "./answer.js";
import { skipConfidenceOfTie } from "./choice.js";
import { enlargeOnRequest, keepPlacesDistinct } from "./lineup.js";
import { takeMarks } from "./marks.js";
import { watchForFailure } from "./unplayable.js";
import { preload, Video } from "./video.js";
import { startViewing } from "./viewing.js";

const form = document.getElementById("step");
const draft = draftOf(form);
keepAnswers(form, draft);
skipConfidenceOfTie(form);
keepPlacesDistinct(form);
enlargeOnRequest();

const videoOn = (screen) => new Video(screen.querySelector("video"));
const { players, followServer } = startViewing(form, draft, videoOn);
const videos = players.flatMap((player) => player.clips);
for (const video of videos) watchForFailure(video, { form, followServer });
const [marks, lanes] = [".marks", ".lanes"].map((part) => document.querySelector(part));
if (marks) takeMarks(marks, { player: players[0], lanes, form, draft });

preload(
  [...document.querySelectorAll("[data-next-clip]")].map((next) => next.dataset.nextClip),
  videos,
);
