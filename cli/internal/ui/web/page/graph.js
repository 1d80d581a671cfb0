import { $, svg } from "./dom.js";

// drawGraph plots values, which are the first side's, by ply. A forced result lies on the edge.
// Many agents favour whoever is to move, so each value is averaged with the one before.
export function drawGraph(sides, found, plies, now) {
  const values = found.map((value, ply) => (Math.abs(found[ply - 1]) < 1e5 ? (value + found[ply - 1]) / 2 : value));
  if (values[1] !== undefined) values[0] = values[1];
  const known = [...values.keys()].filter((ply) => values[ply] !== undefined);
  const reach = Math.max(0.1, ...known.map((ply) => Math.abs(values[ply])).filter((value) => value < 1e5));
  const x = (ply) => 6 + (348 * ply) / Math.max(plies, 10);
  const y = (ply) => 65 - 48 * Math.max(-1, Math.min(1, values[ply] / reach));
  $("graph").replaceChildren(
    ...[17, 65, 113].map((level) => svg("line", { class: "axis", x1: 0, x2: 360, y1: level, y2: level })),
    svg("text", { x: 0, y: 11 }, `+${reach.toFixed(2)}, good for ${sides[0]}`),
    svg("text", { x: 0, y: 127 }, `−${reach.toFixed(2)}, good for ${sides[1]}`),
    svg("line", { class: "now", x1: x(now), x2: x(now), y1: 17, y2: 113 }),
    svg("polyline", { points: known.map((ply) => `${x(ply)},${y(ply)}`).join(" ") }),
    ...(known.includes(now) ? [svg("circle", { cx: x(now), cy: y(now), r: 3.5 })] : []));
}
