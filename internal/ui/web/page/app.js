import { drawBoard } from "./board.js";
import { $, html, options } from "./dom.js";
import { drawGraph } from "./graph.js";
import { judge, playerOf, restore, save, state, watching } from "./state.js";

const pace = 350; // the fewest milliseconds that an agent's move takes, so that the eye can follow

const site = await (await fetch("api/site")).json();

// What is known of the position on show.
let position, thought, picked = [], hinted = [];
let values = []; // the first side's, at each ply
let paused = false;
let work = new AbortController();

async function ask(endpoint, ply, more, signal) {
  const body = JSON.stringify({ game: state.game.name, moves: state.moves.slice(0, ply), ...more });
  const response = await fetch(`api/${endpoint}`, { method: "POST", body, signal });
  const reply = await response.json();
  signal?.throwIfAborted();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

function complain(error) {
  if (error.name !== "AbortError") $("problem").textContent = error instanceof TypeError ? "Spar does not answer. Is it still running?" : error.message;
}

async function think(ply, turn, agent, choose, signal) {
  const reply = await ask("think", ply, { agent: agent.name, depth: state.depth, choose }, signal);
  if (agent === judge()) values[ply] = reply.values[0].value * (turn ? -1 : 1);
  return reply;
}

// show brings the page up to date with the state, and lets an agent move if it is its turn.
async function show() {
  work.abort();
  const { signal } = (work = new AbortController());
  [position, thought, picked, hinted] = [null, null, [], []];
  $("problem").textContent = "";
  save();
  drawSetup();
  try {
    position = await ask("position", state.at, {}, signal);
    draw();
    if (!position.ending) {
      const mover = state.at === state.moves.length && !paused && playerOf(position.turn);
      const waited = new Promise((resolve) => setTimeout(resolve, pace));
      thought = await think(state.at, position.turn, judge(), mover === judge(), signal);
      draw();
      if (mover) {
        const { move } = mover === judge() ? thought : await think(state.at, position.turn, mover, true, signal);
        await waited;
        if (!signal.aborted) play(move);
        return;
      }
    }
    for (let ply = state.moves.length - 1; ply >= 0; ply--) {
      if (values[ply] !== undefined) continue;
      await think(ply, (await ask("position", ply, {}, signal)).turn, judge(), false, signal);
      drawGraph(state.game.sides, values, state.moves.length, state.at);
    }
  } catch (error) {
    complain(error);
  }
}

function goTo(ply, moves = state.moves) {
  values.length = Math.min(values.length, moves.length + 1);
  Object.assign(state, { moves, at: Math.max(0, Math.min(ply, moves.length)) });
  show();
}

function play(move) {
  values.length = Math.min(values.length, state.at + 1);
  goTo(state.at + 1, [...state.moves.slice(0, state.at), move]);
}

const mayMove = () => position && !position.ending && !playerOf(position.turn);

const onward = (path) => (mayMove() ? position.moves.filter((move) => path.every((cell, i) => move.cells[i] === cell)) : []);

// pick takes a cell as the next of a move, as its last, or else as the first of another.
function pick(cell) {
  const { cells, drops } = state.game;
  if (drops) cell = onward([]).map((move) => move.cells[0]).find((landing) => cells[landing].x === cells[cell].x) ?? cell;
  const ending = onward(picked).filter((move) => picked.length && move.cells.at(-1) === cell);
  if (onward([...picked, cell]).length) picked = [...picked, cell];
  else if (ending.length === 1) picked = ending[0].cells;
  else picked = onward([cell]).length && picked[0] !== cell ? [cell] : [];
  const left = onward(picked);
  if (picked.length && left.length === 1 && left[0].cells.length === picked.length) play(left[0].text);
  else if (position) draw();
}

async function undo() {
  let ply = state.at - 1;
  while (ply > 0 && state.side !== watching) {
    const before = await ask("position", ply, {});
    if (before.turn === state.side && before.moves[0].text !== "pass") break;
    ply--;
  }
  paused = state.side === watching;
  goTo(ply, state.moves.slice(0, ply));
}

async function download() {
  const players = [0, 1].map((side) => playerOf(side)?.name ?? "Human");
  const { name, text } = await ask("record", state.moves.length, { players });
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function status() {
  const { sides } = state.game, side = sides[position.turn], mover = playerOf(position.turn);
  const passed = position.last?.text === "pass" ? `${sides[1 - position.turn]} had to pass. ` : "";
  if (position.ending) return position.ending;
  if (!mover) return position.moves[0].text === "pass" ? `You have no move, and must pass.` : `${passed}Your move, as ${side}.`;
  return paused || state.at < state.moves.length ? `${passed}${side} to move.` : `${passed}${mover.name} is thinking, as ${side}.`;
}

function worth({ value, outcome, plies, certainty, margin }) {
  const verb = ["loses", "draws", "wins"][Math.sign(value) + 1];
  if (certainty === "solved") return margin ? `${verb} by ${Math.abs(margin)}` : verb;
  if (outcome) return `${verb} in ${plies}`;
  if (Math.abs(value) > 1e8) return verb; // by an endgame table
  const bound = { "at most": "≤", "at least": "≥" }[certainty] ?? "";
  return bound + (value < 0 ? "−" : "+") + Math.abs(value).toFixed(2);
}

// judgement says where the values of the moves come from.
function judgement() {
  const [best] = thought.values;
  const how = best.certainty === "solved" ? "solves them" : `values them at depth ${thought.depth}`;
  const book = thought.by_book ? ", with its book's move first" : "";
  const line = best.line.length > 1 ? `. It expects ${best.line.join(" ")}` : "";
  return `as ${judge().name} ${how}${book}${line}`;
}

function draw() {
  const { game, moves, at } = state, left = onward(picked);
  const open = left.map((move) => move.cells[picked.length]);
  drawBoard(game, position, { turned: game.near !== null && state.side === 1 - game.near, picked, open, hinted, pick });
  drawGraph(game.sides, values, moves.length, at);
  $("status").textContent = status();
  $("counts").replaceChildren(...(position.features ?? []).map(({ name, value }) => html("div", {}, html("dt", {}, name), html("dd", {}, value))));
  const button = (move, attributes, ...children) => html("button", { ...attributes, disabled: !mayMove() && "", click: () => play(move) }, ...children);
  $("choices").replaceChildren(...left.filter((move) => move.cells.length === picked.length)
    .map((move) => button(move.text, {}, picked.length && left.every((other) => other === move || other.becomes !== move.becomes) ? move.becomes : move.text)));
  $("judge").textContent = thought ? judgement() : "";
  $("moves").replaceChildren(...(thought?.values ?? position.moves.map(({ text }) => ({ move: text }))).map((line, i) =>
    button(line.move, { class: thought && i === 0 ? "best" : false }, html("span", {}, line.move), thought && html("span", {}, worth(line)))));
  $("history").replaceChildren(...moves.map((move, ply) =>
    html("li", {}, html("button", { "aria-current": ply + 1 === at && "step", click: () => goTo(ply + 1) }, move))));
  $("history").scrollTop = ($("history").querySelector("[aria-current]")?.offsetTop ?? 0) - 30;
  $("place").textContent = `ply ${at} of ${moves.length}`;
  $("first").disabled = $("back").disabled = $("undo").disabled = at === 0;
  $("forward").disabled = $("last").disabled = at === moves.length;
  $("hint").disabled = !(mayMove() && thought);
  document.body.dataset.ply = at;
  document.body.dataset.waiting = position.ending ? "over" : mayMove() ? "person" : "agent";
}

let drawnSetup;

// drawSetup leaves the form alone unless it has changed, so that a move does not close an open list.
function drawSetup() {
  const { game, side, agent, rival, depth } = state, agents = game.agents.map(({ name }) => [name, name]);
  $("pause").textContent = paused ? "Go on" : "Pause";
  const setup = JSON.stringify([game.name, side, agent.name, rival.name, depth]);
  if (setup === drawnSetup) return;
  drawnSetup = setup;
  options($("game"), site.games.map(({ name }) => [name, name]), game.name);
  options($("side"), [...game.sides, "neither: watch"].map((name, i) => [i, name]), side);
  options($("agent"), agents, agent.name);
  options($("rival"), agents, rival.name);
  options($("depth"), [[0, "its own"], ...Array.from({ length: 12 }, (_, i) => [i + 1, i + 1])], depth);
  $("agent-label").textContent = side === watching ? game.sides[0] : "Agent";
  $("rival-label").textContent = game.sides[1];
  $("rival-field").hidden = $("pause").hidden = side !== watching;
  $("hint").hidden = side === watching;
  document.title = `${game.name} · Spar`;
}

function begin(fields) {
  restore(site, fields);
  [values, paused] = [[], false];
  show();
}

$("setup").onchange = ({ target }) => {
  const fields = new URLSearchParams(target.id === "game" ? { side: state.side } : location.hash.slice(1));
  fields.set(target.id, target.value);
  begin(fields);
};
$("typing").onsubmit = (event) => {
  event.preventDefault();
  if (!mayMove()) return;
  ask("position", 0, { moves: [...state.moves.slice(0, state.at), $("typed").value.trim()] }, work.signal).then(({ last }) => {
    $("typed").value = "";
    play(last.text);
  }, complain);
};
$("hint").onclick = () => {
  const best = thought.values[0].move;
  hinted = position.moves.find(({ text }) => text === best).cells;
  draw();
  $("status").textContent = `${judge().name} would play ${best}.`;
};
$("new").onclick = () => { paused = false; goTo(0, []); };
$("pause").onclick = () => { paused = !paused; goTo(paused ? state.at : Infinity); };
$("undo").onclick = () => undo().catch(complain);
$("download").onclick = () => download().catch(complain);
$("first").onclick = () => goTo(0);
$("back").onclick = () => goTo(state.at - 1);
$("forward").onclick = () => goTo(state.at + 1);
$("last").onclick = () => goTo(Infinity);
addEventListener("hashchange", () => begin());

$("runs").hidden = !site.runs.length;
$("runs").lastElementChild.append(...site.runs.map((name, i) => html("li", {}, html("a", { href: `runs/${i + 1}`, target: "_blank" }, name))));
begin();
