// @ts-check
// The game lives in the address, so each tab has its own, and a reload keeps it.

/** @typedef {import("./spar.js").Agent} Agent */
/** @typedef {import("./spar.js").Game} Game */

/**
 * @typedef {object} State
 * @property {Game} game
 * @property {string} start the first position, unless it is the usual one
 * @property {string[]} moves
 * @property {number} at the ply on show
 * @property {string[]} players who has moved for each side
 * @property {number} side the person's
 * @property {Agent} agent
 * @property {Agent} rival which has the second side while the person is watching
 * @property {number} depth
 * @property {number} seconds
 * @property {boolean} paused
 */

export const watching = 2; // in place of the person's side

export const depths = Array.from({ length: 12 }, (_, i) => i + 1);
export const times = [0.1, 0.3, 1, 3, 10]; // seconds, up to the most that a request may take

export const state = /** @type {State} */ ({});

/** What is known of the position on show. */
export const shown = {
  position: /** @type {import("./spar.js").Position | null} */ (null),
  analysis: /** @type {import("./spar.js").Analysis | null} */ (null),
  picked: /** @type {number[]} */ ([]), // the cells of a move so far
  isHinted: false,
};

/** What is known of the whole game. */
export const known = {
  played: /** @type {import("./spar.js").Position["played"]} */ ([]),
  values: /** @type {number[]} */ ([]), // the first side's, by ply, with gaps
  verdicts: /** @type {import("./spar.js").Verdict[] | null} */ (null), // by ply, while it is being reviewed
  undone: /** @type {Pick<State, "moves" | "players">[]} */ ([]), // the game as it stood before each Undo
};

/** addressFields returns those after the #, or in a link from elsewhere those after the ?. */
export const addressFields = () => new URLSearchParams(location.hash.slice(1) || location.search);

/** @type {(game: Game, name: string | null) => Agent | undefined} */
const agentNamed = (game, name) => game.agents.find((agent) => agent.name === name);

/** @param {Game} game */
const standIn = (game) => agentNamed(game, game.judge) ?? game.agents[0];

/**
 * restore reads an address. What it lacks gets a default. So does what it names wrongly, which is returned in words.
 * @param {import("./spar.js").Site} site
 * @param {URLSearchParams} fields
 */
export function restore(site, fields) {
  const gameName = fields.get("game") ?? site.game, agentName = fields.get("agent");
  const named = site.games.find((game) => [game.name, game.label].includes(gameName));
  const game = named ?? site.games.find(({ name }) => name === site.game) ?? site.games[0];
  /** @type {(key: string, allowed: number[]) => number} */
  const oneOf = (key, allowed) => allowed.find((number) => String(number) === fields.get(key)) ?? 0;
  state.game = game;
  state.start = fields.get("start") ?? "";
  state.moves = fields.get("moves")?.split(" ").filter(Boolean) ?? [];
  state.at = /^\d+$/.test(fields.get("at") ?? "") ? Math.min(Number(fields.get("at")), state.moves.length) : state.moves.length;
  state.players = [fields.get("first") ?? "", fields.get("second") ?? ""];
  state.side = oneOf("side", [1, watching]);
  state.agent = agentNamed(game, agentName) ?? agentNamed(game, game.agent) ?? standIn(game);
  state.rival = agentNamed(game, fields.get("rival")) ?? standIn(game);
  state.seconds = playing().some((agent) => agent.takes_seconds) ? oneOf("seconds", times) : 0;
  state.depth = playing().some((agent) => agent.takes_depth) && !state.seconds ? oneOf("depth", depths) : 0;
  state.paused = fields.has("paused");
  if (!named) return `There is no game “${gameName}” here, so this is ${game.label}.`;
  if (agentName !== null && agentName !== state.agent.name) return `There is no agent “${agentName}” here, so this is ${state.agent.name}.`;
  return "";
}

export function save() {
  const { game, agent, rival, side, depth, seconds, moves, at, start, paused, players: [first, second] } = state;
  const fields = new URLSearchParams({ game: game.name, agent: agent.name, rival: rival.name, side: String(side), at: String(at), moves: moves.join(" ") });
  for (const [key, value] of Object.entries({ depth, seconds, start, paused, first, second })) if (value) fields.set(key, String(value));
  history.replaceState(null, "", `${location.pathname}#${fields}`);
}

/** keep is called before moves are dropped. It leaves the game as it stands in the browser's history, for Back. */
export function keep() {
  if (state.moves.length) history.pushState(null, "", location.href);
}

/**
 * credit notes who has played a side's move, since the lists may change before the game is downloaded.
 * @param {number} side
 * @param {string} name
 */
export function credit(side, name) {
  const earlier = state.players[side].split(" / ").filter(Boolean);
  if (!earlier.includes(name)) state.players[side] = [...earlier, name].join(" / ");
}

export const playing = () => (state.side === watching ? [state.agent, state.rival] : [state.agent]);

/**
 * playerOf returns the agent that has a side, or null for the person.
 * @param {number} side
 */
export function playerOf(side) {
  if (side === state.side) return null;
  return state.side === watching && side === 1 ? state.rival : state.agent;
}

/** judge returns the agent whose values are shown. */
export const judge = () => (state.agent.has_values ? state.agent : standIn(state.game));

export const mayMove = () => shown.position !== null && !shown.position.result && !playerOf(shown.position.turn);

/**
 * onward returns the person's moves that begin with some cells.
 * @param {number[]} path
 */
export const onward = (path) => (mayMove() && shown.position?.moves.filter((move) => path.every((cell, i) => move.cells[i] === cell))) || [];

/** undoablePly returns that of the person's last choice, wherever the game is being looked at, or -1. */
export const undoablePly = () =>
  known.played.slice(0, state.moves.length).map(({ side, text }) => state.side === watching || side === state.side && text !== "pass").lastIndexOf(true);
