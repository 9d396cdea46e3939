// The button beside a spoken note plays it.

import { playVoice } from "../speech/voice.js";

addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-audio]");
  if (!button) return;
  const heard = await playVoice(button.dataset.audio);
  button.textContent = heard ? "Listen" : "No audio: please reload";
});
