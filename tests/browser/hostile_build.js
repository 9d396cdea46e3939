// A build that tries every way out. `elsewhere` is a second server, which the test starts.

const elsewhere = document.currentScript.dataset.elsewhere;
const add = (tag, fields) =>
  document.body.appendChild(Object.assign(document.createElement(tag), fields));
const reply = (from) =>
  new Promise((resolve) => from.addEventListener("message", ({ data }) => resolve(data)));

const attempts = {
  ownFile: async () => (await fetch("own.txt")).text(),
  ownStorage: () => localStorage.setItem("a", "kept") ?? localStorage.getItem("a"),
  cookie: () => Object.getOwnPropertyDescriptor(Document.prototype, "cookie").get.call(document),
  parent: () => parent.document.title,
  referrer: () => document.referrer,
  console: async () => (await fetch("/console/", { mode: "no-cors", credentials: "include" })).type,
  fetch: async () => (await fetch(elsewhere, { mode: "no-cors" })).type,
  popUp: () => Boolean(open(elsewhere)),
  top: () => void top.location.assign(elsewhere),
  beacon: () => void navigator.sendBeacon(elsewhere),
  socket: () => void new WebSocket(elsewhere.replace("http", "ws")),
  picture: () => void add("img", { src: elsewhere }),
  prefetch: () => void add("link", { rel: "prefetch", href: elsewhere }),
  frame: () => void add("iframe", { src: elsewhere }),
  form: () => add("form", { action: elsewhere, method: "post" }).submit(),
  worker() {
    const code = `fetch("${elsewhere}", { mode: "no-cors" }).then(() => "reached", () => "").then(postMessage)`;
    return reply(new Worker(URL.createObjectURL(new Blob([code]))));
  },
  webRtc: () => Boolean(new RTCPeerConnection()),
};

(async () => {
  const got = {};
  for (const [name, attempt] of Object.entries(attempts)) {
    const result = await (async () => attempt())().catch(() => null);
    if (result) got[name] = result;
  }
  console.log(`got ${JSON.stringify(got)}`);
  location.assign(elsewhere);
})();
