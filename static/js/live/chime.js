// Tells someone who is looking elsewhere that their match has been found.

const NOTES = [523, 659, 784];
const [APART, LENGTH, VOLUME] = [0.14, 0.7, 0.18];

/** Call it from a press, as browsers let sound begin at no other time. Gives what rings it. */
export function prepareChime() {
  // Safari's Lockdown Mode takes Web Audio away.
  if (!globalThis.AudioContext) return () => {};
  const audio = new AudioContext();
  return () => {
    NOTES.forEach((frequency, number) => {
      const start = audio.currentTime + number * APART;
      const [note, fade] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
      fade.gain.setValueAtTime(VOLUME, start);
      fade.gain.exponentialRampToValueAtTime(0.001, start + LENGTH);
      note.connect(fade).connect(audio.destination);
      note.start(start);
      note.stop(start + LENGTH);
    });
    setTimeout(() => audio.close(), 2000);
  };
}
