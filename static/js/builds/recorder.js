// Has a build's agents play each set that waits for them, and sends their films.

import { isLoggedIn } from "../console/login.js";
import { runBuild, setupOf } from "./sandbox.js";

const form = document.querySelector("#recorder form");
const part = (name) => document.querySelector(`#recorder [data-part=${name}]`);
const pending = JSON.parse(document.getElementById("pending").textContent);

async function record({ address, run, agent, agentSeed, fps, dropped, set }) {
  const parts = [];
  const setup = { ...setupOf(run), agent, agentSeed, fps, dropped };
  const { report } = await runBuild(part("stage"), address, setup, {
    onPicture: (picture) => parts.push(...picture),
  });
  // A new login changes the token.
  if (!(await isLoggedIn(form))) throw new Error("its film could not be sent");
  const body = new FormData(form);
  body.set("set", set);
  body.set("agent", agent);
  body.set("report", JSON.stringify(report));
  body.set("film", new Blob(parts));
  const response = await fetch(form.action, { method: "POST", body });
  if (response.status === 422) throw new Error(await response.text());
  if (response.status !== 204) throw new Error(`its film was not stored (${response.status})`);
}

function showFailure(job, error) {
  const notice = part("failure").content.cloneNode(true);
  notice.querySelector("span").textContent = `${job.agent}, set ${job.name}: ${error.message}`;
  const { set, agent } = notice.querySelector("form").elements;
  [set.value, agent.value] = [job.set, job.agent];
  part("failures").append(notice);
}

async function recordAll() {
  const button = form.querySelector("button");
  const failed = [];
  part("failures").replaceChildren();
  [button.disabled, part("stage").hidden] = [true, false];
  for (const [done, job] of pending.entries()) {
    part("status").textContent = `Run ${done + 1} of ${pending.length}: ${job.agent}`;
    await record(job).catch((error) => {
      failed.push(job);
      showFailure(job, error);
    });
  }
  if (!failed.length) return location.reload();
  part("status").textContent = `${pending.length - failed.length} stored, ${failed.length} failed.`;
  pending.splice(0, pending.length, ...failed);
  [button.disabled, part("stage").hidden] = [false, true];
  button.textContent = "Try those again";
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  recordAll();
});
