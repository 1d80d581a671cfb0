// @ts-check
// What the page says of values. All of them are for the side that moves first.

/** @typedef {{value: number, outcome: number, plies: number, certainty: string, margin: number | null}} Line */

const won = 1e8; // below the value of any win, and above every evaluation

/** @param {number} value */
export const isWon = (value) => Math.abs(value) > won;

/** @param {number} value */
const signed = (value) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(2);

/**
 * worth writes the value of a move that the side turn can play.
 * @param {string[]} sides
 * @param {number} turn
 * @param {Line} line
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
 * leader says who is ahead.
 * @param {string[]} sides
 * @param {number} value
 */
export function leader(sides, value) {
  const level = 0.005; // what rounds to 0.00
  const ahead = sides[value > 0 ? 0 : 1];
  if (Math.abs(value) < level) return "The game is level.";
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
