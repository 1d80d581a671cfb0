// The game lives in the address, so each tab has its own, and a reload keeps it.

export const watching = 2; // in place of the person's side

export const state = {};

// restore reads the address. What it lacks gets a default. So does what it names wrongly, which is returned in words.
export function restore(site, fields = new URLSearchParams(location.hash.slice(1) || location.search)) {
  const own = site.games.find((game) => game.agents.length > 2);
  const named = site.games.find((game) => [game.name, game.label].includes(fields.get("game")));
  const game = named ?? own ?? site.games[0];
  const agent = (key, usual) => game.agents.find((agent) => agent.name === fields.get(key)) ?? usual;
  const number = (key, most, usual) => (/^\d+$/.test(fields.get(key)) && Number(fields.get(key)) <= most ? Number(fields.get(key)) : usual);
  const moves = fields.get("moves")?.split(" ").filter(Boolean) ?? [];
  Object.assign(state, {
    game, moves, at: number("at", moves.length, moves.length), side: number("side", watching, 0), depth: number("depth", 12, 0),
    agent: agent("agent", game.agents[0]), rival: agent("rival", counter(game)),
    start: fields.get("start") ?? "", paused: fields.has("paused"), players: [fields.get("first") ?? "", fields.get("second") ?? ""],
  });
  if (fields.has("game") && !named) return `There is no game “${fields.get("game")}” here, so this is ${game.label}.`;
  if (fields.has("agent") && !agent("agent")) return `There is no agent “${fields.get("agent")}” here, so this is ${state.agent.name}.`;
  return "";
}

export function save() {
  const { game, agent, rival, side, depth, moves, at, start, paused, players: [first, second] } = state;
  const fields = new URLSearchParams({ game: game.name, agent: agent.name, rival: rival.name, side, depth, at, moves: moves.join(" ") });
  for (const [key, value] of Object.entries({ start, paused, first, second })) if (value) fields.set(key, value);
  history.replaceState(history.state, "", location.pathname + "#" + fields);
}

// keep is called before moves are dropped. It leaves the game as it stands in the browser's history, for Back or Redo.
export function keep() {
  if (state.moves.length) history.pushState({ follows: true }, "", location.href);
}

export const canRedo = () => Boolean(history.state?.follows);

// credit notes who has played a side's move, since the lists may change before the game is downloaded.
export function credit(side, name) {
  const earlier = state.players[side].split(" / ").filter(Boolean);
  if (!earlier.includes(name)) state.players[side] = [...earlier, name].join(" / ");
}

const counter = (game) => game.agents.find((agent) => agent.name === "wpc") ?? game.agents[0];

// playerOf returns the agent that has a side, or null for the person.
export const playerOf = (side) => (side === state.side ? null : state.side === watching && side === 1 ? state.rival : state.agent);

// judge returns the agent whose values are shown.
export const judge = () => (state.agent.depth ? state.agent : counter(state.game));
