// @ts-check

import { $, svg } from "./dom.js";
import { balance, isWon } from "./words.js";

const [top, middle, bottom, width] = [17, 65, 113, 360]; // within the viewBox

/**
 * drawGraph plots the balance by ply. A forced result lies on the edge.
 * @param {string[]} sides
 * @param {number[]} values
 * @param {number} plies
 * @param {number} now
 */
export function drawGraph(sides, values, plies, now) {
  const points = [...values.keys()].flatMap((ply) => {
    const value = balance(values, ply);
    return value === undefined ? [] : [{ ply, value }];
  });
  const reach = Math.max(0.1, ...points.map(({ value }) => (isWon(value) ? 0 : Math.abs(value))));
  const x = (/** @type {number} */ ply) => 6 + ((width - 12) * ply) / Math.max(plies, 10);
  const y = (/** @type {number} */ value) => middle - (middle - top) * Math.max(-1, Math.min(1, value / reach));
  $("graph").replaceChildren(
    ...[top, middle, bottom].map((level) => svg("line", { class: "axis", x1: 0, x2: width, y1: level, y2: level })),
    svg("text", { x: 0, y: top - 6 }, `+${reach.toFixed(2)}, good for ${sides[0]}`),
    svg("text", { x: 0, y: bottom + 14 }, `−${reach.toFixed(2)}, good for ${sides[1]}`),
    svg("line", { class: "now", x1: x(now), x2: x(now), y1: top, y2: bottom }),
    svg("polyline", { points: points.map(({ ply, value }) => `${x(ply)},${y(value)}`).join(" ") }),
    ...points.filter(({ ply }) => ply === now).map(({ value }) => svg("circle", { cx: x(now), cy: y(value), r: 3.5 })));
}
