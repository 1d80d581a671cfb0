import { drawBoard } from "./board.js";
import { $, html, options } from "./dom.js";
import { drawGraph } from "./graph.js";
import { canRedo, credit, judge, keep, playerOf, restore, save, state, watching } from "./state.js";
import { leader, tally, worstPlies, worth } from "./words.js";

const pace = 350; // the fewest milliseconds that an agent's move takes, so that the eye can follow
const patience = 2000; // milliseconds before a failed request is made again, and between two looks for new agents
const mostListed = 60; // moves, of the thousands that a game may have

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

let site;

// What is known of the position on show.
let position, thought, picked = [], hinted = [];
// What is known of the game: the first side's value at each ply, and if it is being reviewed the verdict on each move.
let values = [], verdicts = null;
let hasPicked = false; // the last click on the board made a move
let work = new AbortController();

async function ask(endpoint, ply, more, signal) {
  const body = JSON.stringify({ game: state.game.name, start: state.start, moves: state.moves.slice(0, ply), ...more });
  const response = await fetch(`api/${endpoint}`, { method: "POST", body, signal });
  const reply = await response.json();
  signal?.throwIfAborted();
  if (!response.ok) throw Object.assign(new Error(reply.error), { legal: reply.legal, status: response.status });
  return reply;
}

function complain(error) {
  if (error.name !== "AbortError") $("problem").textContent = error instanceof TypeError ? "Spar does not answer. Is it still running?" : error.message;
}

async function think(ply, turn, agent, choose, signal) {
  const reply = await ask("think", ply, { agent: agent.name, depth: state.depth, choose }, signal);
  if (agent.name === judge().name && reply.values.length) values[ply] = reply.values[0].value * (turn ? -1 : 1);
  return reply;
}

// show brings the page up to date with the state, and lets an agent move if it is its turn.
async function show(notice = "") {
  work.abort();
  const { signal } = (work = new AbortController());
  [position, thought, picked, hinted] = [null, null, [], []];
  $("problem").textContent = notice;
  save();
  drawSetup();
  try {
    await ask("position", state.moves.length, {}, signal); // which finds an illegal move beyond the one on show
    position = await ask("position", state.at, {}, signal);
    draw();
    if (!position.ending && await letAgentMove(signal)) return;
    await judgeGame(signal);
  } catch (error) {
    await recover(error, signal);
  }
}

// letAgentMove gets the values of the moves, and reports whether an agent has then played one.
async function letAgentMove(signal) {
  const mover = state.at === state.moves.length && !state.paused && playerOf(position.turn);
  const waited = sleep(pace), isJudge = mover?.name === judge().name;
  thought = await think(state.at, position.turn, judge(), isJudge, signal);
  draw();
  if (!mover) return false;
  const { move } = isJudge ? thought : await think(state.at, position.turn, mover, true, signal);
  await waited;
  if (!signal.aborted) play(move);
  return true;
}

// judgeGame fills in the review, if there is one, and the graph.
async function judgeGame(signal) {
  for (let ply = 1; verdicts && ply <= state.moves.length; ply++) {
    if (verdicts[ply]) continue;
    verdicts[ply] = await ask("review", ply, { agent: judge().name, depth: state.depth }, signal);
    drawHistory();
  }
  for (let ply = state.moves.length - 1; ply >= 0; ply--) {
    if (values[ply] !== undefined) continue;
    const before = await ask("position", ply, {}, signal);
    if (!before.ending) await think(ply, before.turn, judge(), false, signal);
    drawGraph(state.game.sides, values, state.moves.length, state.at);
  }
}

// recover keeps the legal part of a bad address, and otherwise tries again.
async function recover(error, signal) {
  if (error.legal !== undefined) {
    if (error.legal < 0) state.start = "";
    state.moves = state.moves.slice(0, Math.max(error.legal, 0));
    state.at = Math.min(state.at, state.moves.length);
    return show(`The address has a game that cannot be played on: ${error.message}`);
  }
  complain(error);
  if (error.status === 400 && position) return; // asking again would get the same answer
  await sleep(patience);
  if (!signal.aborted) show();
}

function goTo(ply) {
  state.at = Math.max(0, Math.min(ply, state.moves.length));
  show();
}

// cutTo drops the moves after a ply.
function cutTo(ply) {
  if (ply < state.moves.length) keep();
  state.moves = state.moves.slice(0, ply);
  values.length = Math.min(values.length, ply + 1);
  verdicts &&= verdicts.slice(0, ply + 1);
  if (ply === 0) state.players = ["", ""];
}

function play(move) {
  cutTo(state.at);
  credit(position.turn, playerOf(position.turn)?.name ?? "Human");
  if (state.side !== watching) state.paused = false;
  state.moves.push(move);
  goTo(Infinity);
}

const mayMove = () => position && !position.ending && !playerOf(position.turn);

const onward = (path) => (mayMove() ? position.moves.filter((move) => path.every((cell, i) => move.cells[i] === cell)) : []);

// pick takes a cell as the next of a move, as its last, or else as the first of another.
function pick(cell, isRepeat) {
  if (isRepeat && (hasPicked || picked.at(-1) === cell)) return;
  hasPicked = false;
  if (!position) return;
  if (!mayMove()) return complain(new Error(position.ending ? "The game is over." : `It is not your move: ${state.game.sides[position.turn]} is to play.`));
  const { cells, drops, jumps } = state.game;
  if (drops) cell = onward([]).map((move) => move.cells[0]).find((landing) => cells[landing].x === cells[cell].x) ?? cell;
  const ending = onward(picked).filter((move) => jumps && picked.length && move.cells.at(-1) === cell);
  $("problem").textContent = "";
  if (onward([...picked, cell]).length) picked = [...picked, cell];
  else if (ending.length === 1) picked = ending[0].cells;
  else if (picked.includes(cell)) picked = [];
  else if (onward([cell]).length) picked = [cell];
  else explain(position.board[cell]?.side === position.turn ? [cell] : [...picked, cell]);
  const left = onward(picked);
  hasPicked = picked.length > 0 && left.length === 1 && left[0].cells.length === picked.length;
  if (hasPicked) play(left[0].text);
  else draw();
}

function explain(cells) {
  ask("explain", state.at, { cells }, work.signal).then(({ reason }) => { $("problem").textContent = reason; }, complain);
}

// undo takes back the person's last move of the whole game, wherever it is being looked at.
async function undo() {
  let ply = state.moves.length - 1;
  while (ply > 0 && state.side !== watching) {
    const before = await ask("position", ply, {});
    if (before.turn === state.side && before.moves[0]?.text !== "pass") break;
    ply--;
  }
  cutTo(ply);
  state.paused = state.side === watching;
  goTo(ply);
}

async function download() {
  const { name, text } = await ask("record", state.moves.length, { players: state.players });
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// openRecord shows the first game of a text from its start, and reviews it.
async function openRecord(name, text) {
  const { start, moves, players, has_more: hasMore } = await ask("open", 0, { start: "", name, text });
  keep();
  Object.assign(state, { start, moves, players, at: 0, paused: true });
  [values, verdicts] = [[], []];
  show(hasMore ? "This is the first of the games in it." : "");
}

function status() {
  const { sides } = state.game, side = sides[position.turn], mover = playerOf(position.turn);
  const passed = position.last?.text === "pass" ? `${sides[1 - position.turn]} had to pass. ` : "";
  if (position.ending) return position.ending;
  if (!mover) return position.moves[0].text === "pass" ? `You have no move, and must pass.` : `${passed}Your move, as ${side}.`;
  return state.paused || state.at < state.moves.length ? `${passed}${side} to move.` : `${passed}${mover.name} is thinking, as ${side}.`;
}

// judgement says where the values of the moves come from.
function judgement() {
  const [best] = thought.values;
  const how = best.certainty === "solved" ? "solves them" : `values them at depth ${thought.depth}`;
  const book = thought.by_book ? ", with its book's move first" : "";
  const line = best.line.length > 1 ? ` It expects ${best.line.join(" ")}.` : "";
  return `as ${judge().name} ${how}${book}, for ${state.game.sides[0]}. ★ is its choice.${line}`;
}

// moveButton plays a move once, however often it is clicked.
function moveButton(move, attributes, ...children) {
  const click = (event) => { if (event.detail < 2 && mayMove()) play(move); };
  return html("button", { ...attributes, disabled: !mayMove() && "", click }, ...children);
}

function drawMoves() {
  const left = onward(picked), isJudged = thought?.values.length > 0;
  const nameOf = (move) => (picked.length && left.every((other) => other === move || other.becomes !== move.becomes) && move.becomes) || move.text;
  $("choices").replaceChildren(...left.filter((move) => move.cells.length === picked.length).map((move) => moveButton(move.text, {}, nameOf(move))));
  $("judge").textContent = isJudged ? judgement() : "";
  const lines = isJudged ? thought.values : position.moves.map(({ text }) => ({ move: text }));
  const choice = isJudged && (thought.move || lines[0].move);
  $("moves").replaceChildren(...lines.slice(0, mostListed).map((line) => moveButton(line.move, { class: line.move === choice && "best" },
    html("span", {}, line.move), isJudged && html("span", {}, worth(state.game.sides, position.turn, line)))));
  if (lines.length > mostListed) $("moves").append(html("small", {}, `and ${lines.length - mostListed} more`));
}

const verdictText = ({ side, move, cost, line }) => (cost ? `${side}'s ${move} ${cost}. Better is ${line.join(" ")}.` : `The search finds no fault in ${side}'s ${move}.`);

function drawHistory() {
  const { moves, at } = state, found = (verdicts ?? []).filter(Boolean), worst = worstPlies(found);
  $("history").replaceChildren(...moves.map((move, ply) => html("li", {},
    html("button", { class: worst.includes(ply + 1) && "worst", "aria-current": ply + 1 === at && "step", click: () => goTo(ply + 1) }, move))));
  $("history").scrollTop = ($("history").querySelector("[aria-current]")?.offsetTop ?? 0) - 30;
  const progress = found.length < moves.length ? `${found.length} of ${moves.length} moves are reviewed. ` : "";
  $("verdict").textContent = verdicts ? progress + (verdicts[at] ? verdictText(verdicts[at]) : "") : "";
  $("worst").replaceChildren(...worst.map((ply) => html("li", {}, html("button", { click: () => goTo(ply - 1) }, `Ply ${ply}: ${verdictText(verdicts[ply])}`))));
}

function draw() {
  const { game, moves, at } = state, open = onward(picked).map((move) => move.cells[picked.length]);
  drawBoard(game, position, { turned: game.near !== null && state.side === 1 - game.near, picked, open, hinted, pick });
  drawGraph(game.sides, values, moves.length, at);
  drawMoves();
  drawHistory();
  $("status").textContent = status();
  $("tally").textContent = tally(game.sides, position.board);
  $("leader").textContent = position.ending || (values[at] === undefined ? "" : leader(game.sides, values[at]));
  $("counts").replaceChildren(...(position.features ?? []).map(({ name, value }) => html("div", {}, html("dt", {}, name), html("dd", {}, value))));
  $("place").textContent = `ply ${at} of ${moves.length}`;
  $("first").disabled = $("back").disabled = at === 0;
  $("forward").disabled = $("last").disabled = at === moves.length;
  $("undo").disabled = $("review").disabled = moves.length === 0;
  $("redo").disabled = !canRedo();
  $("hint").disabled = !(mayMove() && thought?.values.length);
  document.body.dataset.ply = at;
  document.body.dataset.waiting = position.ending ? "over" : mayMove() ? "person" : "agent";
}

let drawnSetup;

// drawSetup leaves the form alone unless it has changed, so that a move does not close an open list.
function drawSetup() {
  const { game, side, agent, rival, depth, paused } = state, agents = game.agents.map(({ name }) => [name, name]);
  $("pause").textContent = paused ? "Go on" : "Pause";
  $("pause").hidden = side !== watching && !paused;
  $("hint").hidden = !$("pause").hidden;
  const setup = JSON.stringify([game.name, side, agent.name, rival.name, depth, agents]);
  if (setup === drawnSetup) return;
  drawnSetup = setup;
  const games = site.games.map(({ name, label }) => [name, label]).sort((a, b) => a[1].localeCompare(b[1], "en", { numeric: true }));
  options($("game"), games, game.name);
  options($("side"), [...game.sides, "neither: watch"].map((name, i) => [i, name]), side);
  options($("agent"), agents, agent.name);
  options($("rival"), agents, rival.name);
  options($("depth"), [[0, "its own"], ...Array.from({ length: 12 }, (_, i) => [i + 1, i + 1])], depth);
  $("agent-label").textContent = side === watching ? game.sides[0] : "Agent";
  $("rival-label").textContent = game.sides[1];
  $("rival-field").hidden = side !== watching;
  document.title = `${game.label} · Spar`;
}

function begin(fields) {
  const notice = restore(site, fields);
  [values, verdicts] = [[], null];
  show(notice);
}

// followSite takes up the agents that a run has gained or changed.
async function followSite() {
  const fresh = await (await fetch("api/site")).json();
  if (JSON.stringify(fresh) === JSON.stringify(site)) return;
  const isFirst = !site, judged = site && JSON.stringify(judge());
  site = fresh;
  $("runs").hidden = !site.runs.length;
  $("runs").lastElementChild.replaceChildren(...site.runs.map((name, i) => html("li", {}, html("a", { href: `runs/${i + 1}`, target: "_blank" }, name))));
  if (isFirst) return begin();
  restore(site);
  if (JSON.stringify(judge()) === judged) drawSetup();
  else begin();
}

$("setup").onchange = ({ target }) => {
  const fields = new URLSearchParams(target.id === "game" ? { side: state.side } : location.hash.slice(1));
  fields.set(target.id, target.value);
  if (target.id === "game") keep();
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
$("pasting").onsubmit = (event) => {
  event.preventDefault();
  openRecord("the text", $("pasted").value).catch(complain);
};
$("file").onchange = ({ target }) => {
  const [file] = target.files, room = 150_000; // bytes that a request can hold, which is far more than a first game
  file?.slice(0, room).text().then((text) => openRecord(file.name, text)).catch(complain).then(() => { target.value = ""; });
};
$("hint").onclick = () => {
  if (!thought) return;
  const best = thought.values[0].move;
  hinted = position.moves.find(({ text }) => text === best).cells;
  draw();
  $("status").textContent = `${judge().name} would play ${best}.`;
};
$("new").onclick = (event) => {
  if (event.detail > 1) return;
  cutTo(0);
  Object.assign(state, { start: "", paused: false });
  [values, verdicts] = [[], null];
  goTo(0);
};
$("pause").onclick = () => { state.paused = !state.paused; goTo(state.paused ? state.at : Infinity); };
$("undo").onclick = () => undo().catch(complain);
$("redo").onclick = () => { if (canRedo()) history.back(); };
$("review").onclick = () => { verdicts ??= []; show(); };
$("download").onclick = () => download().catch(complain);
$("first").onclick = () => goTo(0);
$("back").onclick = () => goTo(state.at - 1);
$("forward").onclick = () => goTo(state.at + 1);
$("last").onclick = () => goTo(Infinity);
addEventListener("popstate", () => site && begin());

function follow() {
  followSite().catch((error) => site || complain(error)).then(() => setTimeout(follow, patience));
}

follow();
