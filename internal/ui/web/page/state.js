// The game lives in the address, so each tab has its own, and a reload keeps it.

export const watching = 2; // in place of the person's side

export const state = {};

// restore reads the address. What it lacks, or names wrongly, gets a default.
export function restore(site, fields = new URLSearchParams(location.hash.slice(1))) {
  const own = site.games.find((game) => game.agents.length > 2);
  const game = site.games.find((game) => game.name === fields.get("game")) ?? own ?? site.games[0];
  const agent = (key, usual) => game.agents.find((agent) => agent.name === fields.get(key)) ?? usual;
  const number = (key, most, usual) => (/^\d+$/.test(fields.get(key)) && Number(fields.get(key)) <= most ? Number(fields.get(key)) : usual);
  const moves = fields.get("moves")?.split(" ").filter(Boolean) ?? [];
  Object.assign(state, {
    game, moves, at: number("at", moves.length, moves.length), side: number("side", watching, 0), depth: number("depth", 12, 0),
    agent: agent("agent", game.agents[0]), rival: agent("rival", counter(game)),
  });
}

export function save() {
  const { game, agent, rival, side, depth, moves, at } = state;
  history.replaceState(null, "", "#" + new URLSearchParams({ game: game.name, agent: agent.name, rival: rival.name, side, depth, at, moves: moves.join(" ") }));
}

const counter = (game) => game.agents.find((agent) => agent.name === "wpc");

// playerOf returns the agent that has a side, or null for the person.
export const playerOf = (side) => (side === state.side ? null : state.side === watching && side === 1 ? state.rival : state.agent);

// judge returns the agent whose values are shown.
export const judge = () => (state.agent.depth ? state.agent : counter(state.game));
