/** Whether a key belongs to an input method. Safari ends the composition before it reports the key. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** In lower case. On a Cyrillic layout or under an input method, it is the key's Latin letter. */
export function keyName({ key = "", code }) {
  const isLatin = key !== "Process" && /^[ -~]+$/.test(key);
  return ((!isLatin && /^Key([A-Z])$/.exec(code)?.[1]) || key).toLowerCase();
}
