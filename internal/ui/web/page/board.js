// The board, drawn from a game's own description. A cell is 100 units wide.

import { $, svg } from "./dom.js";

const colours = { black: "#23262b", white: "#f7f5ef", red: "#d23b32", yellow: "#f5cd3b", blue: "#2159a8", green: "#2f8f4e" };
const figures = { pawn: "♟\ufe0e", knight: "♞", bishop: "♝", rook: "♜", queen: "♛", king: "♚" };

function piece(game, { side, kind }) {
  const name = game.sides[side].toLowerCase();
  const fill = Object.hasOwn(colours, name) ? colours[name] : [colours.black, colours.white][side];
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
  if (!full) return "dark";
  if (game.pieces.length > 1) return (cell.x + cell.y) % 2 ? "dark" : "light";
  return "";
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
  focused = Math.min(focused, places.length - 1);

  const cells = game.cells.map((cell, i) => {
    const at = position.board[i], last = position.last?.cells.includes(i), isOpen = open.includes(i);
    const box = (kind, inset) => svg("rect", { class: kind, x: inset - 50, y: inset - 50, width: 100 - 2 * inset, height: 100 - 2 * inset });
    const label = [cell.name, at ? `${game.sides[at.side]} ${game.pieces[at.kind].name}` : "empty", isOpen && "can be played", last && "last move"];
    return svg("g", {
      "data-cell": i, class: isOpen && "open", role: "button", "aria-label": label.filter(Boolean).join(", "),
      tabindex: i === focused ? 0 : -1, transform: `translate(${places[i].x} ${places[i].y})`,
      click: () => pick(i),
      focus: () => { focused = i; },
      keydown: (event) => {
        if (arrows[event.key]) step(places, arrows[event.key]);
        else if (event.key === "Enter" || event.key === " ") pick(i);
        else return;
        event.preventDefault();
      },
    },
    box(`square ${shade(game, cell, full)}`, 0),
    !game.drops && svg("text", { class: "name", x: -46, y: -38 }, cell.name),
    game.drops && svg("circle", { r: 39, fill: "#e9eef5" }),
    last && box("last", 4), picked.includes(i) && box("picked", 3),
    ...(at ? piece(game, at) : []),
    isOpen && (at ? svg("circle", { class: "from", r: 46 }) : svg("circle", { class: "dot", r: 13 })),
    hinted.includes(i) && svg("text", { class: "star", x: 28, y: -28 }, "★"),
    box("focus", 3));
  });
  board.setAttribute("viewBox", `${x - 12} ${y - 12} ${width + 24} ${height + 24}`);
  board.replaceChildren(
    svg("rect", { class: "frame", x: x - 12, y: y - 12, width: width + 24, height: height + 24 }),
    svg("rect", { class: "ground", x, y, width, height }),
    ...game.lines.map(([a, b]) => svg("line", { class: "line", x1: places[a].x, y1: places[a].y, x2: places[b].x, y2: places[b].y })),
    ...cells);
  if (hadFocus) cells[focused].focus({ preventScroll: true });
}
