// @ts-check
// Shows the state. Nothing here changes it.

import { drawBoard } from "./board.js";
import { $, enable, field, focus, html, keepingFocus, say, update } from "./dom.js";
import { drawGraph } from "./graph.js";
import { depths, judge, known, mayMove, onward, playerOf, playing, shown, state, times, undoablePly, watching } from "./state.js";
import { balance, leader, tally, verdictText, worstPlies, worth } from "./words.js";

/** @typedef {import("./spar.js").Position} Position */
/** @typedef {{play: (move: string) => void, pick: (cell: number, isRepeat: boolean) => void, goTo: (ply: number) => void}} Actions */

const mostListed = 60; // moves, of the thousands that a game may have

/** @param {Position} position */
function status({ result, turn, played }) {
  const side = state.game.sides[turn], mover = playerOf(turn), isAgain = played[played.length - 1]?.side === turn;
  if (result) return result.text;
  if (!mover) return isAgain ? `You move again, as ${side}.` : `Your move, as ${side}.`;
  if (state.paused || state.at < state.moves.length) return `${side} to move${isAgain ? " again" : ""}.`;
  return `${mover.name} ${isAgain ? "moves again" : "is thinking"}, as ${side}.`;
}

/**
 * prompt says what the person can do next, or what a review makes of the last move.
 * @param {Position} position
 */
function prompt({ turn, played, prompts }) {
  const { picked, analysis, isHinted } = shown, last = played[played.length - 1];
  const passed = last?.text === "pass" ? `${state.game.sides[1 - turn]} had to pass. ` : "";
  if (isHinted && analysis) return `${judge().name} would play ${analysis.values[0].move}.`;
  if (!picked.length && known.verdicts?.[state.at]) return verdictAt(state.at);
  if (!mayMove()) return passed;
  if (!picked.length) return passed + prompts[0];
  return onward(picked).some((move) => move.cells.length > picked.length) ? prompts[picked.length] : "Finish the move with a button below the board.";
}

/** @param {number} ply */
function verdictAt(ply) {
  const verdict = known.verdicts?.[ply], lead = balance(known.values, ply - 1) ?? 0;
  return verdict ? verdictText(verdict, verdict.side === state.game.sides[0] ? lead : -lead) : "";
}

/**
 * judgement says where the values of the moves come from.
 * @param {import("./spar.js").Analysis} analysis
 */
function judgement({ values: [best], depth, by_book: isByBook }) {
  const how = best.certainty === "solved" ? "solves them" : `values them at depth ${depth}`;
  const book = isByBook ? ", with its book's move first" : "";
  const line = best.line.length > 1 ? ` It expects ${best.line.join(" ")}.` : "";
  return `as ${judge().name} ${how}${book}, for ${state.game.sides[0]}. ★ is its choice.${line}`;
}

/**
 * pressing returns the attributes of a button that plays a move once, however often it is clicked.
 * @type {(move: string, actions: Actions) => import("./dom.js").Attributes}
 */
const pressing = (move, { play }) => ({
  "aria-disabled": String(!mayMove()),
  click: (event) => { if (event.detail < 2 && mayMove()) play(move); },
});

/** choices returns the moves that need no more cells. */
const choices = () => onward(shown.picked).filter((move) => move.cells.length === shown.picked.length);

/** @param {Actions} actions */
function drawChoices(actions) {
  const all = choices(), isPromotion = shown.picked.length > 0 && new Set(all.map((move) => move.becomes)).size === all.length;
  update("choices", ...all.map(({ text, becomes }) =>
    html("button", { ...pressing(text, actions), "data-key": `choice ${text}` }, isPromotion && becomes || text)));
}

/** @type {(position: Position, actions: Actions) => void} */
function drawMoves(position, actions) {
  const { analysis } = shown;
  const lines = analysis?.values.map((line) => [line.move, worth(state.game.sides, position.turn, line)]) ?? position.moves.map(({ text }) => [text, ""]);
  say("judge", analysis ? judgement(analysis) : "");
  const buttons = lines.slice(0, mostListed).map(([move, value], i) =>
    html("button", { ...pressing(move, actions), "data-key": `move ${move}`, class: analysis !== null && i === 0 && "best" },
      html("span", {}, move), html("span", {}, value)));
  if (lines.length > mostListed) buttons.push(html("small", {}, `and ${lines.length - mostListed} more`));
  update("moves", ...buttons);
}

/** @param {Actions} actions */
function drawHistory({ goTo }) {
  const { moves, at } = state, found = (known.verdicts ?? []).filter(Boolean), worst = worstPlies(found), verdict = known.verdicts?.[at];
  update("history", ...moves.map((move, i) => html("li", {}, html("button", {
    "data-key": `ply ${i + 1}`, class: worst.includes(i + 1) && "worst", "aria-current": i + 1 === at && "step", click: () => goTo(i + 1),
  }, move))));
  $("history").scrollTop = (/** @type {HTMLElement | null} */ ($("history").querySelector("[aria-current]"))?.offsetTop ?? 0) - 30;
  const line = verdict?.cost && verdict.line.length > 1 ? ` The better line here is ${verdict.line.join(" ")}.` : "";
  say("verdict", known.verdicts ? `${found.length} of ${moves.length} moves are reviewed.${line}` : "");
  update("worst", ...worst.map((ply) => {
    const click = () => {
      goTo(ply);
      $("table").scrollIntoView({ block: "nearest" });
    };
    return html("li", {}, html("button", { "data-key": `worst ${ply}`, click }, `Ply ${ply}: ${verdictAt(ply)}`));
  }));
}

/** @type {(position: Position) => import("./board.js").Marks} */
function marks({ moves, played }) {
  const { picked, analysis, isHinted } = shown, verdict = known.verdicts?.[state.at], isFaulty = verdict?.cost && !picked.length;
  return {
    side: state.side, picked, open: onward(picked).map((move) => move.cells[picked.length]),
    hinted: isHinted && moves.find(({ text }) => text === analysis?.values[0].move)?.cells || [],
    faulty: isFaulty ? played[played.length - 1].cells : [],
    better: isFaulty ? verdict.best_cells : [],
  };
}

/** @type {(position: Position) => void} */
function drawWords(position) {
  const { game, moves, at } = state, value = balance(known.values, at);
  say("status", status(position));
  say("prompt", prompt(position));
  say("tally", tally(game.sides, position.board));
  say("leader", position.result?.text ?? (value === undefined ? "" : leader(game.sides, value)));
  say("place", `ply ${at} of ${moves.length}`);
  $("counts").replaceChildren(...position.features.map(({ name, value }) => html("div", {}, html("dt", {}, name), html("dd", {}, String(value)))));
}

function drawButtons() {
  const { moves, at } = state;
  for (const id of ["first", "back"]) enable(id, at > 0);
  for (const id of ["forward", "last"]) enable(id, at < moves.length);
  enable("undo", undoablePly() >= 0);
  enable("redo", known.undone.length > 0);
  enable("review", moves.length > 0);
  enable("hint", mayMove() && shown.analysis !== null);
}

/** leadToChoices takes a person who is playing on the board to the buttons, if those are the only way on. */
function leadToChoices() {
  const count = choices().length;
  if (count === 0 || count < onward(shown.picked).length || !document.activeElement?.closest("#board, #choices")) return;
  focus($("choices").firstElementChild);
  $("choices").scrollIntoView({ block: "nearest" });
}

/** @param {Actions} actions */
export function draw(actions) {
  const { position } = shown;
  if (!position) return;
  const earlierChoice = $("choices").firstElementChild;
  keepingFocus(() => {
    drawBoard(state.game, position, marks(position), actions.pick);
    drawChoices(actions);
    drawMoves(position, actions);
    drawHistory(actions);
  });
  drawGraph(state.game.sides, known.values, state.moves.length, state.at);
  drawWords(position);
  drawButtons();
  if ($("choices").firstElementChild !== earlierChoice) leadToChoices();
  document.body.dataset.ply = String(state.at);
  document.body.dataset.waiting = position.result ? "over" : mayMove() ? "person" : "agent";
}

/** @type {(value: string | number, label: string) => HTMLElement} */
const option = (value, label) => html("option", { value }, label);

/** @type {(id: string, chosen: string | number, options: HTMLElement[]) => void} */
function offer(id, chosen, options) {
  $(id).replaceChildren(...options);
  field(id).value = String(chosen);
}

function drawLimits() {
  const { depth, seconds } = state;
  /** @type {(label: string, isTaken: boolean, options: HTMLElement[]) => HTMLElement} */
  const group = (label, isTaken, options) => html("optgroup", { label, disabled: !isTaken && "" }, ...options);
  offer("limit", seconds && `seconds=${seconds}` || depth && `depth=${depth}` || "", [
    option("", "as usual"),
    group("Time for a move", playing().some((agent) => agent.takes_seconds), times.map((time) => option(`seconds=${time}`, `for ${time} s`))),
    group("Plies ahead", playing().some((agent) => agent.takes_depth), depths.map((plies) => option(`depth=${plies}`, `to depth ${plies}`))),
  ]);
}

let drawnSetup = "";

/**
 * drawSetup leaves the form alone unless it has changed, so that a move does not close an open list.
 * @param {import("./spar.js").Site} site
 */
export function drawSetup(site) {
  const { game, side, agent, rival, depth, seconds, paused } = state, names = game.agents.map(({ name }) => name);
  say("pause", paused ? "Go on" : "Pause");
  keepingFocus(() => {
    $("pause").hidden = side !== watching && !paused;
    $("hint").hidden = !$("pause").hidden;
  });
  const setup = JSON.stringify([game.name, side, agent.name, rival.name, depth, seconds, names]);
  if (setup === drawnSetup) return;
  drawnSetup = setup;
  const games = [...site.games].sort((a, b) => a.label.localeCompare(b.label, "en", { numeric: true }));
  offer("game", game.name, games.map(({ name, label }) => option(name, label)));
  offer("side", side, [...game.sides, "neither: watch"].map((name, i) => option(i, name)));
  offer("agent", agent.name, names.map((name) => option(name, name)));
  offer("rival", rival.name, names.map((name) => option(name, name)));
  drawLimits();
  say("agent-label", side === watching ? game.sides[0] : "Agent");
  say("rival-label", game.sides[1]);
  say("rules", game.how_to_play);
  $("rival-field").hidden = side !== watching;
  document.title = `${game.label} · Spar`;
}

/** @param {string[]} runs */
export function drawRuns(runs) {
  $("runs").hidden = !runs.length;
  $("reports").replaceChildren(...runs.map((name, i) => html("li", {}, html("a", { href: `runs/${i + 1}`, target: "_blank" }, name))));
}

/**
 * warn shows a text beside the board, or with "" takes it away.
 * @param {string} text
 */
export function warn(text) {
  say("problem", text);
  if (text) $("problem").scrollIntoView({ block: "nearest" });
}
