// Plays what a participant said, one utterance at a time.

const player = new Audio();

/** False if it could not be had. */
export async function playVoice(url) {
  // Fetched whole, as Safari plays from an address only if the server answers in ranges.
  // A redirect leads to the login page.
  const response = await fetch(url, { redirect: "error" }).catch(() => null);
  if (!response?.ok) return false;
  URL.revokeObjectURL(player.src);
  player.src = URL.createObjectURL(await response.blob());
  player.play().catch(() => {});
  return true;
}
