// @ts-check
// What the page does when a person acts, and when an agent is to move.

import { $, field, html, onPress } from "./dom.js";
import { draw, drawRuns, drawSetup, warn } from "./draw.js";
import { ask, Refusal } from "./spar.js";
import { addressFields, credit, judge, keep, known, mayMove, onward, playerOf, restore, save, shown, state, undoablePly, watching } from "./state.js";

/** @typedef {import("./spar.js").Agent} Agent */

const pace = 350; // the fewest milliseconds that an agent's move takes, so that the eye can follow
const patience = 2000; // milliseconds before a failed request is made again, and between two looks for new agents

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @type {import("./spar.js").Site} */
let site;
let work = new AbortController(); // of all that is being asked about the position on show
let hasPicked = false; // the last click on the board made a move
/** @type {number[]} */
let stuck = []; // the person's piece that the last click tried, if it has no move

const redraw = () => draw({ play, pick, goTo });

/**
 * reveal shows a reply. None comes too late, since a request that has been given up throws.
 * @param {Partial<typeof shown>} found
 */
function reveal(found) {
  Object.assign(shown, found);
  redraw();
}

/** @type {(ply: number, signal?: AbortSignal) => import("./spar.js").Requests["position"]} */
const upTo = (ply, signal) => ({ game: state.game.name, start: state.start, moves: state.moves.slice(0, ply), signal });

/**
 * asking names an agent, with the depth that the person has chosen. A time is only for its moves, or the graph would take minutes.
 * @param {Agent} agent
 */
const asking = (agent) => ({ agent: agent.name, depth: agent.takes_depth ? state.depth : 0 });

/** @param {unknown} error */
function complain(error) {
  if (error instanceof Error && error.name !== "AbortError") warn(error.message);
}

/** @type {(ply: number, turn: number, signal: AbortSignal) => Promise<import("./spar.js").Analysis>} */
async function analyze(ply, turn, signal) {
  const analysis = await ask("values", { ...upTo(ply, signal), ...asking(judge()) });
  known.values[ply] = analysis.values[0].value * (turn ? -1 : 1);
  return analysis;
}

/** show brings the page up to date with the state, and lets an agent move if it is its turn. */
async function show(notice = "") {
  work.abort();
  work = new AbortController();
  const { signal } = work;
  Object.assign(shown, { position: null, analysis: null, picked: [], isHinted: false });
  stuck = [];
  warn(notice);
  save();
  drawSetup(site);
  try {
    const end = await ask("position", upTo(Infinity, signal));
    known.played = end.played;
    const position = state.at < state.moves.length ? await ask("position", upTo(state.at, signal)) : end;
    reveal({ position });
    const waited = sleep(pace), mover = position === end && !end.result && !state.paused && playerOf(end.turn);
    if (!position.result) reveal({ analysis: await analyze(state.at, position.turn, signal) });
    await (mover ? letMove(mover, waited, signal) : judgeGame(signal));
  } catch (error) {
    await recover(error, signal);
  }
}

/** @type {(agent: Agent, waited: Promise<unknown>, signal: AbortSignal) => Promise<void>} */
async function letMove(agent, waited, signal) {
  const { move } = await ask("move", { ...upTo(state.at, signal), ...asking(agent), seconds: agent.takes_seconds ? state.seconds : 0 });
  await waited;
  if (!signal.aborted) play(move);
}

/**
 * judgeGame fills in the graph, from the ply on show outwards, and then the review if there is one.
 * @param {AbortSignal} signal
 */
async function judgeGame(signal) {
  const plies = [...state.moves.keys()].sort((a, b) => Math.abs(a - state.at) - Math.abs(b - state.at));
  for (const ply of plies) {
    if (known.values[ply] !== undefined) continue;
    await analyze(ply, known.played[ply].side, signal);
    redraw();
  }
  const { verdicts } = known;
  for (let ply = 1; verdicts && ply <= state.moves.length; ply++) {
    if (verdicts[ply]) continue;
    const verdict = await ask("review", { ...upTo(ply, signal), ...asking(judge()) });
    verdicts[verdict.ply] = verdict;
    redraw();
  }
}

/**
 * recover keeps the legal part of a bad address, and otherwise tries again.
 * @type {(error: unknown, signal: AbortSignal) => Promise<void>}
 */
async function recover(error, signal) {
  if (error instanceof Refusal && error.legal !== undefined) {
    if (error.legal < 0) state.start = "";
    state.moves = state.moves.slice(0, Math.max(error.legal, 0));
    state.at = Math.min(state.at, state.moves.length);
    return show(`The address has a game that cannot be played on: ${error.message}`);
  }
  complain(error);
  if (error instanceof Refusal && !error.busy && shown.position) return; // asking again would get the same answer
  await sleep(patience);
  if (!signal.aborted) show();
}

/** @param {number} ply */
function goTo(ply) {
  state.at = Math.max(0, Math.min(ply, state.moves.length));
  show();
}

/**
 * cutTo drops the moves after a ply.
 * @param {number} ply
 */
function cutTo(ply) {
  if (ply < state.moves.length) keep();
  state.moves = state.moves.slice(0, ply);
  known.values = known.values.slice(0, ply + 1);
  known.verdicts = known.verdicts && known.verdicts.slice(0, ply + 1);
  if (ply === 0) state.players = ["", ""];
}

/** @param {string} move */
function play(move) {
  if (!shown.position) return;
  const { turn } = shown.position;
  cutTo(state.at);
  known.undone = [];
  credit(turn, playerOf(turn)?.name ?? "Human");
  if (state.side !== watching) state.paused = false;
  state.moves.push(move);
  goTo(Infinity);
}

/**
 * pick takes a cell as the next of a move, as its last, or else as the first of another.
 * @param {number} cell
 * @param {boolean} isRepeat it is the second click of a double one
 */
function pick(cell, isRepeat) {
  const { position, picked } = shown, { cells, drops, jumps, sides } = state.game;
  if (isRepeat && (hasPicked || picked[picked.length - 1] === cell)) return;
  hasPicked = false;
  if (!position) return;
  if (!mayMove()) return warn(position.result ? "The game is over." : `It is not your move: ${sides[position.turn]} is to play.`);
  if (drops) cell = onward([]).map((move) => move.cells[0]).find((landing) => cells[landing].x === cells[cell].x) ?? cell;
  const ending = onward(picked).filter((move) => jumps && picked.length && move.cells[move.cells.length - 1] === cell);
  const begun = stuck.length ? stuck : picked;
  stuck = [];
  shown.isHinted = false;
  warn("");
  if (onward([...picked, cell]).length) shown.picked = [...picked, cell];
  else if (ending.length === 1) shown.picked = ending[0].cells;
  else if (picked.includes(cell)) shown.picked = [];
  else if (onward([cell]).length) shown.picked = [cell];
  else refuse(position, begun, cell);
  const left = onward(shown.picked);
  hasPicked = shown.picked.length > 0 && left.length === 1 && left[0].cells.length === shown.picked.length;
  if (hasPicked) play(left[0].text);
  else redraw();
}

/**
 * refuse says why a cell cannot follow some others. One of the person's pieces begins a move of its own, and the
 * next click is taken as where it was meant to go.
 * @type {(position: import("./spar.js").Position, begun: number[], cell: number) => void}
 */
function refuse({ board, turn, moves }, begun, cell) {
  const isPiece = board[cell]?.side === turn && moves.some((move) => move.cells.length > 1);
  if (isPiece) {
    stuck = [cell];
    shown.picked = [];
  }
  const cells = isPiece ? [cell] : [...begun, cell];
  ask("explain", { ...upTo(state.at, work.signal), cells }).then(({ reason }) => warn(reason), complain);
}

function undo() {
  const ply = undoablePly();
  if (ply < 0) return;
  known.undone.push({ moves: state.moves, players: [...state.players] });
  cutTo(ply);
  state.paused = state.side === watching;
  goTo(ply);
}

function redo() {
  Object.assign(state, known.undone.pop());
  goTo(Infinity);
}

/**
 * replaceGame puts another game of the same kind on the board.
 * @param {Pick<import("./state.js").State, "start" | "moves" | "players" | "paused">} game
 */
function replaceGame(game) {
  keep();
  Object.assign(state, game, { at: 0 });
  Object.assign(known, { values: [], verdicts: null, undone: [] });
}

async function download() {
  const { name, text } = await ask("record", { ...upTo(Infinity), players: state.players });
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * openRecord shows the first game of a text from its start, and reviews it.
 * @type {(name: string, text: string) => Promise<void>}
 */
async function openRecord(name, text) {
  const { start, moves, players, has_more: hasMore } = await ask("open", { game: state.game.name, name, text });
  replaceGame({ start, moves, players, paused: true });
  known.verdicts = [];
  show(hasMore ? "This is the first of the games in it." : "");
}

/** @param {URLSearchParams} fields */
function begin(fields) {
  const line = () => JSON.stringify([state.game?.name, state.start, state.moves]);
  const earlier = line(), notice = restore(site, fields);
  if (line() !== earlier) known.undone = [];
  Object.assign(known, { values: [], verdicts: null });
  show(notice);
}

/** followSite takes up the agents that a run has gained or changed. */
async function followSite() {
  const fresh = await ask("site", {});
  if (JSON.stringify(fresh) === JSON.stringify(site)) return;
  const judged = site && JSON.stringify(judge());
  site = fresh;
  drawRuns(site.runs);
  if (!judged) {
    listen();
    return begin(addressFields());
  }
  restore(site, addressFields());
  if (JSON.stringify(judge()) === judged) drawSetup(site);
  else begin(addressFields());
}

/** @param {Event} event */
function changeSetup(event) {
  const { id, value } = /** @type {HTMLSelectElement} */ (event.target);
  const fields = id === "game" ? new URLSearchParams({ side: String(state.side), seconds: String(state.seconds) }) : addressFields();
  if (id === "game") keep();
  if (id === "limit") {
    const chosen = new URLSearchParams(value);
    for (const key of ["depth", "seconds"]) fields.set(key, chosen.get(key) ?? "");
  } else {
    fields.set(id, value);
  }
  begin(fields);
}

async function playTyped() {
  if (!mayMove()) return warn("It is not your move.");
  const moves = [...state.moves.slice(0, state.at), field("typed").value.trim()];
  const { played } = await ask("position", { ...upTo(0, work.signal), moves });
  field("typed").value = "";
  play(played[played.length - 1].text);
}

async function openFile() {
  const room = 150000; // bytes that a request can hold, which is far more than a first game
  const file = field("file").files?.[0];
  if (!file) return;
  const text = await file.slice(0, room).text();
  field("file").value = "";
  await openRecord(file.name, text);
}

/** @type {(act: () => Promise<void>) => (event: Event) => void} */
const instead = (act) => (event) => {
  event.preventDefault();
  act().catch(complain);
};

function listen() {
  $("setup").onchange = changeSetup;
  $("typing").onsubmit = instead(playTyped);
  $("pasting").onsubmit = instead(() => openRecord("the text", field("pasted").value));
  $("file").onchange = instead(openFile);
  onPress("download", instead(download));
  onPress("hint", () => {
    shown.isHinted = true;
    warn("");
    redraw();
  });
  onPress("new", (event) => {
    if (event.detail > 1) return;
    replaceGame({ start: "", moves: [], players: ["", ""], paused: false });
    show();
  });
  onPress("pause", () => {
    state.paused = !state.paused;
    goTo(state.paused ? state.at : Infinity);
  });
  onPress("review", () => {
    known.verdicts = known.verdicts ?? [];
    show();
  });
  onPress("undo", undo);
  onPress("redo", redo);
  onPress("first", () => goTo(0));
  onPress("back", () => goTo(state.at - 1));
  onPress("forward", () => goTo(state.at + 1));
  onPress("last", () => goTo(Infinity));
  addEventListener("popstate", () => begin(addressFields()));
}

function follow() {
  followSite().catch((error) => site || complain(error)).then(() => setTimeout(follow, patience));
}

follow();
