// @ts-check
// What the page says of values. All of them are for the side that moves first.

const won = 1e8; // below the value of any win, and above every evaluation
const level = 0.05; // a lead that is too small to name: a twentieth of a pawn, of a corner, or of a sure win

/** @param {number} value */
export const isWon = (value) => Math.abs(value) > won;

/** @param {number} value */
const signed = (value) => (value <= -0.005 ? "−" : "+") + Math.abs(value).toFixed(2);

/**
 * worth writes the value of a move that the side turn can play.
 * @param {string[]} sides
 * @param {number} turn
 * @param {import("./spar.js").Value} line
 */
export function worth(sides, turn, line) {
  const value = turn ? -line.value : line.value;
  const winner = `${sides[value > 0 ? 0 : 1]} wins`;
  if (line.certainty === "solved" && value === 0) return "draw";
  if (line.certainty === "solved") return line.margin ? `${winner} by ${Math.abs(line.margin)}` : winner;
  if (line.outcome) return `${winner} in ${line.plies}`;
  if (isWon(value)) return winner; // by an endgame table
  if (!line.certainty.startsWith("at ")) return signed(value);
  const isCeiling = (line.certainty === "at most") === (turn === 0);
  return (isCeiling ? "≤" : "≥") + signed(value);
}

/**
 * balance returns who stands better at a ply, for the leader's line and the graph alike. Most agents favour or
 * slight whoever is to move, so it is the mean of the values at two plies in a row.
 * @param {number[]} values by ply, with gaps
 * @param {number} ply
 * @returns {number | undefined}
 */
export function balance(values, ply) {
  const own = values[ply], neighbour = values[ply === 0 ? 1 : ply - 1];
  if (own === undefined || isWon(own)) return own;
  if (neighbour === undefined) return undefined;
  return isWon(neighbour) ? own : (own + neighbour) / 2;
}

/**
 * leader says who is ahead.
 * @param {string[]} sides
 * @param {number} value
 */
export function leader(sides, value) {
  const ahead = sides[value > 0 ? 0 : 1];
  if (Math.abs(value) < level) return `The game is about level, at ${signed(value)}.`;
  return isWon(value) ? `${ahead} has a forced win.` : `${ahead} is ahead, at ${signed(value)}.`;
}

/**
 * tally counts each side's pieces.
 * @param {string[]} sides
 * @param {({side: number} | null)[]} board
 */
export function tally(sides, board) {
  const count = (/** @type {number} */ side) => board.filter((at) => at && at.side === side).length;
  return board.length ? sides.map((name, side) => `${name} ${count(side)}`).join(" · ") : "";
}

/**
 * worstPlies returns those of the few moves that gave away the most.
 * @param {{ply: number, loss: number}[]} verdicts
 */
export function worstPlies(verdicts) {
  const marked = 3; // few enough to study
  const costly = verdicts.filter((verdict) => verdict.loss > 0);
  return costly.sort((a, b) => b.loss - a.loss).slice(0, marked).map((verdict) => verdict.ply);
}

/**
 * consequence says what a loss of value means to a side that had some lead.
 * @param {number} lead
 * @param {number} loss
 */
function consequence(lead, loss) {
  if (loss < level) return "which is a small slip";
  if (lead <= -level) return "and falls further behind";
  if (lead - loss >= level) return "which is part of its lead";
  if (lead >= level) return "and gives away the lead";
  return lead - loss <= -level ? "and falls behind" : "which leaves the game about level";
}

/**
 * verdictText says what a move cost, with the marks that the board has for it and for the better one.
 * @param {import("./spar.js").Verdict} verdict
 * @param {number} before the balance before it, for the side that played it
 */
export function verdictText({ side, move, best, best_value: deeper, cost, loss }, before) {
  if (!cost) return `The search finds no fault in ${side}'s ${move}.`;
  const [, lead] = [before, deeper, 0].sort((a, b) => a - b); // as much as the graph and the review agree on
  const isOpinion = cost.startsWith("costs") && !isWon(lead);
  return `${side}'s ${move} (✗) ${cost}${isOpinion ? `, ${consequence(lead, loss)}` : ""}. Better is ${best} (✓).`;
}
