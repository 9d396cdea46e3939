// The socket to an environment. The protocol is in docs/architecture.md.

// The server says something every two seconds, so a longer silence is a connection that has died.
const SILENCE_MS = 8000;

/** Hands on each piece of news and each picture, in order. Resolves once it has closed. */
export function openLine(path, { onNews, onPicture, signal }) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}${path}`);
  socket.binaryType = "arraybuffer";
  let [handled, silence, opened] = [Promise.resolve(), null, false];
  const closed = new Promise((resolve) => {
    const close = () => {
      clearTimeout(silence);
      signal?.removeEventListener("abort", close);
      Object.assign(socket, { onmessage: null, onclose: null }).close();
      handled.finally(() => resolve({ opened }));
    };
    const listen = () => {
      clearTimeout(silence);
      silence = setTimeout(close, SILENCE_MS);
    };
    socket.onopen = () => {
      opened = true;
    };
    socket.onmessage = ({ data }) => {
      listen();
      // A picture is decoded at once, but drawn only after those before it.
      const picture = typeof data === "string" ? null : decoded(data);
      handled = handled.then(async () =>
        picture ? onPicture(await picture) : onNews(JSON.parse(data)),
      );
      handled.catch(close);
    };
    socket.onclose = close;
    signal?.addEventListener("abort", close);
    listen();
  });
  const say = (message) =>
    socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
  return { say, closed };
}

async function decoded(data) {
  const end = 2 + new DataView(data).getUint16(0);
  const about = JSON.parse(new TextDecoder().decode(data.slice(2, end)));
  const image = end < data.byteLength ? await imageOf(new Uint8Array(data, end)) : null;
  return { ...about, image };
}

/** A blob passes through another process, so it is only for browsers without a decoder. */
async function imageOf(data) {
  if (!globalThis.ImageDecoder) return createImageBitmap(new Blob([data]));
  const decoder = new ImageDecoder({ data, type: data[0] === 0xff ? "image/jpeg" : "image/png" });
  const { image } = await decoder.decode();
  decoder.close();
  return image;
}
