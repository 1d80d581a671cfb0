// The board, drawn from a game's own description. A cell is 100 units wide.

import { $, svg } from "./dom.js";

const colours = { black: "#23262b", white: "#f7f5ef", red: "#d23b32", yellow: "#f5cd3b", blue: "#2159a8", green: "#2f8f4e" };
const figures = { pawn: "♟\ufe0e", knight: "♞", bishop: "♝", rook: "♜", queen: "♛", amazon: "♛", king: "♚" };

function colourOf(game, side) {
  const name = game.sides[side].toLowerCase();
  return Object.hasOwn(colours, name) ? colours[name] : [colours.black, colours.white][side];
}

function piece(game, { side, kind, neutral }) {
  if (neutral) return [svg("rect", { class: "neutral", x: -30, y: -30, width: 60, height: 60, rx: 8 }), kind > 0 && svg("text", { class: "emblem" }, game.neutral[kind].symbol)];
  const fill = colourOf(game, side);
  const contrast = fill === colours.white || fill === colours.yellow ? "#15181d" : "#f7f5ef";
  const figure = (piece) => Object.hasOwn(figures, piece.name) && figures[piece.name];
  if (game.pieces.every(figure)) return [svg("text", { class: "figure", y: 2, fill, stroke: contrast }, figure(game.pieces[kind]))];
  return [
    svg("circle", { class: "disc", r: 39, fill }),
    side === 1 && svg("circle", { class: "ring", r: 29 }), // so that the sides differ in more than colour
    kind > 0 && svg("text", { class: "emblem", fill: contrast }, figure(game.pieces[kind]) || game.pieces[kind].symbol),
  ];
}

function shade(game, cell, full) {
  if (game.lines.length) return "point";
  if (game.drops) return "slot";
  if (game.hexagonal) return "hexagon";
  if (!game.pieces) return "pit";
  if (!full) return "dark";
  if (game.near !== null) return (cell.x + cell.y) % 2 ? "dark" : "light";
  return "";
}

// outline returns a cell's shape, drawn some way inside its edge.
function outline(game, kind, inset) {
  const half = 50 - inset;
  if (!game.pieces) return svg("circle", { class: kind, r: half - 3 });
  if (!game.hexagonal) return svg("rect", { class: kind, x: -half, y: -half, width: 2 * half, height: 2 * half });
  const [tip, shoulder] = [half * 7 / 6, half * 7 / 12];
  return svg("polygon", { class: kind, points: `0,${-tip} ${half},${-shoulder} ${half},${shoulder} 0,${tip} ${-half},${shoulder} ${-half},${-shoulder}` });
}

const gridName = /^([a-z]+)(\d+)$/;

// edgeNames writes each column's letter above it, and each row's number to its left.
function edgeNames(game, places, size, gap) {
  const names = [];
  for (const [part, axis] of [[1, "y"], [2, "x"]]) {
    const firsts = new Map();
    game.cells.forEach((cell, i) => {
      const name = cell.name.match(gridName)[part];
      if (!firsts.has(name) || places[i][axis] < firsts.get(name)[axis]) firsts.set(name, places[i]);
    });
    for (const [name, place] of firsts) names.push(svg("text", { class: "edge", "font-size": size, ...place, [axis]: place[axis] - gap }, name));
  }
  return names;
}

// goalMarks puts a side's colour just outside each of its goals.
function goalMarks(game, places) {
  return game.goals.flatMap((cells, side) => cells.map((cell) => {
    const row = cells.filter((other) => places[other].y === places[cell].y);
    const middle = (axis) => cells.reduce((sum, other) => sum + places[other][axis], 0) / cells.length;
    const axis = row.length > 2 ? "y" : "x";
    const centre = axis === "y" ? middle("y") : row.reduce((sum, other) => sum + places[other].x, 0) / row.length;
    const away = places[cell][axis] + 24 * Math.sign(places[cell][axis] - centre);
    const place = { ...places[cell], [axis]: away };
    return svg("circle", { cx: place.x, cy: place.y, r: 50, fill: colourOf(game, side) });
  }));
}

function describe(game, position, i) {
  const at = position.board[i];
  if (position.counts) return String(position.counts[i]);
  if (!at) return "empty";
  return at.neutral ? game.neutral[at.kind].name : `${game.sides[at.side]} ${game.pieces[at.kind].name}`;
}

let focused = 0;

// step moves the focus to the nearest cell in a direction.
function step(places, [dx, dy]) {
  const cost = (to) => {
    const x = to.x - places[focused].x, y = to.y - places[focused].y;
    return x * dx + y * dy > 0 ? x * dx + y * dy + 2 * Math.abs(x * dy + y * dx) : Infinity;
  };
  const nearest = places.reduce((a, b) => (cost(b) < cost(a) ? b : a));
  if (cost(nearest) < Infinity) $("board").querySelector(`[data-cell="${places.indexOf(nearest)}"]`).focus();
}

const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// drawBoard marks the cells that are picked, those that are open to pick next, and those of a hint.
export function drawBoard(game, position, { turned, picked, open, hinted, pick }) {
  const board = $("board");
  board.toggleAttribute("hidden", !game.cells.length);
  if (!game.cells.length) return;
  const places = game.cells.map(({ x, y }) => (turned ? { x: -100 * x, y: -100 * y } : { x: 100 * x, y: 100 * y }));
  const [x, y] = ["x", "y"].map((axis) => Math.min(...places.map((p) => p[axis])) - 50);
  const [width, height] = [Math.max(...places.map((p) => p.x)) + 50 - x, Math.max(...places.map((p) => p.y)) + 50 - y];
  const full = game.cells.length * 1e4 >= width * height;
  const hadFocus = board.contains(document.activeElement);
  const letters = Math.max(26, width / 28); // which are 11 pixels on a phone
  const hasEdgeNames = game.cells.every((cell) => gridName.test(cell.name));
  const rim = game.hexagonal ? 30 : 0;
  const [before, after] = [rim + (hasEdgeNames ? 1.5 * letters : 12), rim + 12];
  focused = Math.min(focused, places.length - 1);

  const cells = game.cells.map((cell, i) => {
    const at = position.board[i], last = position.last?.cells.includes(i), isOpen = open.includes(i);
    const box = (kind, inset) => outline(game, kind, inset);
    const label = [cell.name, describe(game, position, i), isOpen && "can be played", last && "last move"];
    return svg("g", {
      "data-cell": i, class: isOpen && "open", role: "button", "aria-label": label.filter(Boolean).join(", "),
      tabindex: i === focused ? 0 : -1, transform: `translate(${places[i].x} ${places[i].y})`,
      click: (event) => pick(i, event.detail > 1),
      focus: () => { focused = i; },
      keydown: (event) => {
        if (arrows[event.key]) step(places, arrows[event.key]);
        else if (event.key === "Enter" || event.key === " ") pick(i);
        else return;
        event.preventDefault();
      },
    },
    box(`square ${shade(game, cell, full)}`, 0),
    !game.hexagonal && game.goals.some((cells) => cells.includes(i)) && box(game.goals[0].includes(i) ? "goal" : "goal second", 2),
    game.drops && svg("circle", { r: 39, fill: "#e9eef5" }),
    last && box("last", 4), picked.includes(i) && box("picked", 3),
    ...(at ? piece(game, at) : []),
    position.counts && svg("text", { class: "count" }, position.counts[i]),
    !hasEdgeNames && svg("text", { class: "name", "font-size": letters, x: -48, y: letters / 2 - 49 }, cell.name.split(" ").at(-1)),
    isOpen && (at || position.counts ? svg("circle", { class: "from", r: 46 }) : svg("circle", { class: "dot", r: 13 })),
    hinted.includes(i) && svg("text", { class: "star", x: 28, y: -28 }, "★"),
    box("focus", 3));
  });
  const frame = { x: x - before, y: y - before, width: width + before + after, height: height + before + after };
  board.setAttribute("viewBox", Object.values(frame).join(" "));
  board.replaceChildren(
    svg("rect", { class: game.hexagonal ? "frame pale" : "frame", ...frame }),
    ...(game.hexagonal ? goalMarks(game, places) : [svg("rect", { class: "ground", x, y, width, height })]),
    ...(hasEdgeNames ? edgeNames(game, places, letters, 50 + rim + 0.75 * letters) : []),
    ...game.lines.map(([a, b]) => svg("line", { class: "line", x1: places[a].x, y1: places[a].y, x2: places[b].x, y2: places[b].y })),
    ...cells);
  if (hadFocus) cells[focused].focus({ preventScroll: true });
}
