// @ts-check
// Where the arrow keys lead, on a board of any shape.

/** @typedef {{x: number, y: number}} Place */

/** @type {Record<string, Place | undefined>} */
export const directions = { ArrowLeft: { x: -1, y: 0 }, ArrowRight: { x: 1, y: 0 }, ArrowUp: { x: 0, y: -1 }, ArrowDown: { x: 0, y: 1 } };

/**
 * neighbour returns the cell that an arrow leads to. Sideways it keeps to its row. Up and down it visits every
 * row, and keeps as near as it can to one column, so on a checkers board it zigzags.
 * @param {Place[]} places
 * @param {number} from
 * @param {Place} direction
 * @param {number} column the x at which the steps up or down began
 */
export function neighbour(places, from, direction, column) {
  const steps = places.map((place, cell) => {
    const [x, y] = [place.x - places[from].x, place.y - places[from].y];
    const ahead = x * direction.x + y * direction.y, aside = Math.abs(x * direction.y + y * direction.x);
    return { cell, ahead, aside, drift: direction.y ? Math.abs(place.x - column) : aside };
  }).filter((step) => step.ahead > 0);
  const inRow = steps.filter((step) => direction.x && step.aside === 0), inCone = steps.filter((step) => step.aside <= step.ahead);
  const likeliest = [inRow, inCone, steps].find((some) => some.length) ?? [];
  return likeliest.sort((a, b) => a.ahead - b.ahead || a.drift - b.drift)[0]?.cell ?? from;
}
