// @ts-check
// The board, drawn from a game's own description. A cell is 100 units wide.

import { directions, neighbour } from "./arrows.js";
import { $, svg, update } from "./dom.js";

/** @typedef {import("./spar.js").Game} Game */
/** @typedef {import("./spar.js").Position} Position */
/** @typedef {import("./arrows.js").Place} Place */

/**
 * @typedef {object} Marks
 * @property {number} side the person's, which is drawn nearest
 * @property {number[]} picked the cells of a move so far
 * @property {number[]} open those that can be picked next
 * @property {number[]} hinted
 * @property {number[]} faulty the cells of a move that a review finds fault with
 * @property {number[]} better and those of the move that it prefers
 */

const [black, white, yellow] = ["#23262b", "#f7f5ef", "#f5cd3b"];
const colours = new Map(Object.entries({ black, white, yellow, red: "#d23b32", blue: "#2159a8", green: "#2f8f4e" }));
const figures = new Map(Object.entries({ pawn: "♟\ufe0e", knight: "♞", bishop: "♝", rook: "♜", queen: "♛", amazon: "♛", king: "♚" }));

/** @type {(game: Game, side: number) => string} */
const colourOf = (game, side) => colours.get(game.sides[side].toLowerCase()) ?? [black, white][side];

/** @type {(game: Game, at: import("./spar.js").Occupant) => import("./dom.js").Child[]} */
function piece(game, { side, kind, neutral }) {
  if (neutral) {
    return [svg("rect", { class: "neutral", x: -30, y: -30, width: 60, height: 60, rx: 8 }), kind > 0 && svg("text", { class: "emblem" }, game.neutral[kind].symbol)];
  }
  const fill = colourOf(game, side), contrast = fill === white || fill === yellow ? "#15181d" : white;
  const emblem = figures.get(game.pieces[kind].name) ?? game.pieces[kind].symbol;
  if (game.pieces.every(({ name }) => figures.has(name))) return [svg("text", { class: "figure", y: 2, fill, stroke: contrast }, emblem)];
  return [
    svg("circle", { class: "disc", r: 39, fill }),
    side === 1 && svg("circle", { class: "ring", r: 29 }), // so that the sides differ in more than colour
    kind > 0 && svg("text", { class: "emblem", fill: contrast }, emblem),
  ];
}

/** @type {(game: Game, cell: Place, isFull: boolean) => string} */
function shade(game, cell, isFull) {
  if (game.lines.length) return "point";
  if (game.drops) return "slot";
  if (game.hexagonal) return "hexagon";
  if (!game.pieces.length) return "pit";
  if (!isFull) return "dark";
  if (game.near !== null) return (cell.x + cell.y) % 2 ? "dark" : "light";
  return "";
}

/**
 * outline returns a cell's shape, drawn some way inside its edge.
 * @type {(game: Game, kind: string, inset: number) => SVGElement}
 */
function outline(game, kind, inset) {
  const half = 50 - inset;
  if (!game.pieces.length) return svg("circle", { class: kind, r: half - 3 });
  if (!game.hexagonal) return svg("rect", { class: kind, x: -half, y: -half, width: 2 * half, height: 2 * half });
  const [tip, shoulder] = [half * 7 / 6, half * 7 / 12];
  return svg("polygon", { class: kind, points: `0,${-tip} ${half},${-shoulder} ${half},${shoulder} 0,${tip} ${-half},${shoulder} ${-half},${-shoulder}` });
}

const gridName = /^([a-z]+)(\d+)$/;

/**
 * edgeNames writes each column's letter above it, and each row's number to its left.
 * @type {(game: Game, places: Place[], size: number, gap: number) => SVGElement[]}
 */
function edgeNames(game, places, size, gap) {
  return /** @type {const} */ (["y", "x"]).flatMap((axis) => {
    /** @type {Map<string, Place>} */
    const firsts = new Map();
    game.cells.forEach((cell, i) => {
      const name = cell.name.replace(gridName, axis === "y" ? "$1" : "$2");
      if (places[i][axis] < (firsts.get(name)?.[axis] ?? Infinity)) firsts.set(name, places[i]);
    });
    return [...firsts].map(([name, place]) => svg("text", { class: "edge", "font-size": size, ...place, [axis]: place[axis] - gap }, name));
  });
}

/**
 * pitNames writes each cell's name outside it, a word on each line, and marks the person's.
 * @type {(game: Game, places: Place[], size: number, side: number) => SVGElement[]}
 */
function pitNames(game, places, size, side) {
  const middle = (Math.min(...places.map(({ y }) => y)) + Math.max(...places.map(({ y }) => y))) / 2;
  return game.cells.flatMap(({ name }, cell) => {
    const words = name.split(" "), { x, y } = places[cell];
    const top = y < middle ? y - 54 - words.length * size : y + 54;
    const kind = game.goals[side]?.includes(cell) ? "pit-name own" : "pit-name";
    return words.map((word, line) => svg("text", { class: kind, "font-size": size, x, y: top + (line + 0.5) * size }, word));
  });
}

/**
 * goalMarks puts a side's colour just outside each of its goals.
 * @type {(game: Game, places: Place[]) => SVGElement[]}
 */
function goalMarks(game, places) {
  return game.goals.flatMap((cells, side) => cells.map((cell) => {
    const row = cells.filter((other) => places[other].y === places[cell].y);
    const [axis, peers] = row.length > 2 ? /** @type {const} */ (["y", cells]) : /** @type {const} */ (["x", row]);
    const centre = peers.reduce((sum, other) => sum + places[other][axis], 0) / peers.length;
    const place = { ...places[cell], [axis]: places[cell][axis] + 24 * Math.sign(places[cell][axis] - centre) };
    return svg("circle", { cx: place.x, cy: place.y, r: 50, fill: colourOf(game, side) });
  }));
}

/**
 * route draws a move of a review as a line through its cells, with a sign at its end.
 * @type {(kind: "faulty" | "better", path: Place[]) => SVGElement[]}
 */
function route(kind, path) {
  if (!path.length) return [];
  const end = path[path.length - 1];
  const sign = { x: end.x + (kind === "faulty" ? -20 : 20), y: end.y - 20 }; // apart, since both may end on one cell
  return [svg("g", { class: `route ${kind}`, "aria-hidden": "true" },
    svg("polyline", { points: path.map(({ x, y }) => `${x},${y}`).join(" ") }),
    svg("circle", { class: "target", cx: end.x, cy: end.y, r: 43 }),
    svg("circle", { class: "sign", cx: sign.x, cy: sign.y, r: 25 }),
    svg("text", sign, kind === "faulty" ? "✗" : "✓"))];
}

/** @type {(game: Game, position: Position, cell: number) => string} */
function describe(game, position, cell) {
  const at = position.board[cell];
  if (position.counts) return String(position.counts[cell]);
  if (!at) return "empty";
  return at.neutral ? game.neutral[at.kind].name : `${game.sides[at.side]} ${game.pieces[at.kind].name}`;
}

let focused = 0, column = 0;
/** @type {Place[]} */
let drawnPlaces = [];

/** @param {number} cell */
const elementOf = (cell) => /** @type {SVGElement} */ ($("board").querySelector(`[data-cell="${cell}"]`));

/**
 * noteFocus makes a cell the one that Tab comes to.
 * @param {number} cell
 */
function noteFocus(cell) {
  elementOf(focused).setAttribute("tabindex", "-1");
  elementOf(cell).setAttribute("tabindex", "0");
  focused = cell;
  column = drawnPlaces[cell].x;
}

/** @param {Place} direction */
function step(direction) {
  const begun = column;
  elementOf(neighbour(drawnPlaces, focused, direction, column)).focus();
  if (direction.y) column = begun;
}

/**
 * @param {Game} game
 * @param {Position} position
 * @param {Marks} marks
 * @param {(cell: number, isRepeat: boolean) => void} pick
 */
export function drawBoard(game, position, { side, picked, open, hinted, faulty, better }, pick) {
  const board = $("board");
  board.toggleAttribute("hidden", !game.cells.length);
  if (!game.cells.length) return update("board");
  const scale = game.near === 1 - side ? -100 : 100;
  const places = game.cells.map(({ x, y }) => ({ x: scale * x, y: scale * y }));
  const [x, y] = [Math.min(...places.map((p) => p.x)) - 50, Math.min(...places.map((p) => p.y)) - 50];
  const [width, height] = [Math.max(...places.map((p) => p.x)) + 50 - x, Math.max(...places.map((p) => p.y)) + 50 - y];
  const isFull = game.cells.length * 1e4 >= width * height;
  const letters = Math.max(26, width / 28); // which are 11 pixels on a phone
  const hasEdgeNames = game.cells.every((cell) => gridName.test(cell.name)), hasPitNames = !hasEdgeNames && position.counts !== null;
  const rim = game.hexagonal ? 30 : 0, headroom = hasPitNames ? 2.4 * letters : 0;
  const [before, after] = [rim + (hasEdgeNames ? 1.5 * letters : 12), rim + 12];
  const last = position.played[position.played.length - 1]?.cells ?? [];
  focused = Math.min(focused, places.length - 1);
  drawnPlaces = places;

  const cells = game.cells.map((cell, i) => {
    const at = position.board[i], isLast = last.includes(i), isOpen = open.includes(i), owner = game.goals.findIndex((goals) => goals.includes(i));
    const label = [
      cell.name, describe(game, position, i), isOpen && "can be played", isLast && "last move", better.includes(i) && "better move",
    ];
    return svg("g", {
      "data-cell": i, "data-key": `cell ${i}`, class: isOpen && "open", role: "button", "aria-label": label.filter(Boolean).join(", "),
      tabindex: i === focused ? 0 : -1, transform: `translate(${places[i].x} ${places[i].y})`,
      click: (event) => pick(i, event.detail > 1),
      focus: () => noteFocus(i),
      keydown: (event) => {
        const direction = directions[event.key];
        if (direction) step(direction);
        else if (event.key === "Enter" || event.key === " ") pick(i, false);
        else return;
        event.preventDefault();
      },
    },
    outline(game, `square ${shade(game, cell, isFull)}`, 0),
    !game.hexagonal && owner >= 0 && outline(game, owner === 0 ? "goal" : "goal second", 2),
    game.drops && svg("circle", { r: 39, fill: "#e9eef5" }),
    isLast && outline(game, "last", 4),
    picked.includes(i) && outline(game, "picked", 3),
    ...(at ? piece(game, at) : []),
    position.counts !== null && svg("text", { class: "count" }, String(position.counts[i])),
    !hasEdgeNames && !hasPitNames && svg("text", { class: "name", "font-size": letters, x: -48, y: letters / 2 - 49 }, cell.name.replace(/.* /, "")),
    isOpen && (at || position.counts ? svg("circle", { class: "from", r: at ? 46 : 38 }) : svg("circle", { class: "dot", r: 13 })),
    hinted.includes(i) && svg("text", { class: "star", x: 28, y: -28 }, "★"),
    outline(game, "focus", 3));
  });
  const ground = { x, y: y - headroom, width, height: height + 2 * headroom };
  const frame = { x: x - before, y: ground.y - before, width: width + before + after, height: ground.height + before + after };
  board.setAttribute("viewBox", Object.values(frame).join(" "));
  update("board",
    svg("rect", { class: game.hexagonal ? "frame pale" : "frame", rx: 12, ...frame }),
    ...(game.hexagonal ? goalMarks(game, places) : [svg("rect", { class: "ground", ...ground })]),
    ...(hasEdgeNames ? edgeNames(game, places, letters, 50 + rim + 0.75 * letters) : []),
    ...(hasPitNames ? pitNames(game, places, letters, side) : []),
    ...game.lines.map(([a, b]) => svg("line", { class: "line", x1: places[a].x, y1: places[a].y, x2: places[b].x, y2: places[b].y })),
    ...cells,
    ...route("faulty", faulty.map((cell) => places[cell])),
    ...route("better", better.map((cell) => places[cell])));
}
