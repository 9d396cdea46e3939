// Cells are numbered row by row.

import { TILE } from "./rules.js";

export const rowAndColumn = (cell, width) => [Math.floor(cell / width), cell % width];

export function centre(cell, width) {
  const [row, column] = rowAndColumn(cell, width);
  return [column * TILE + TILE / 2, row * TILE + TILE / 2];
}

/** The cell and its four neighbours. */
export const beside = (cell, width) => [cell, cell - 1, cell + 1, cell - width, cell + width];

/** The cell and its eight neighbours. Written out, as `flatMap` would double the cost of a run. */
export function around(cell, width) {
  const [above, below] = [cell - width, cell + width];
  return [above - 1, above, above + 1, cell - 1, cell, cell + 1, below - 1, below, below + 1];
}
