// @ts-check
// A game's rules and its agents, for any page. spar.d.ts describes each function.

import { send } from "./backend.js";

/** @typedef {typeof import("./spar.js")} Declared */

export class Refusal extends Error {
  /** @param {import("./spar.js").Failure} failure */
  constructor({ error, legal, busy }) {
    super(error);
    this.legal = legal;
    this.busy = busy;
  }
}

/** @type {Declared["ask"]} */
export const ask = async (name, { signal, ...request }) => {
  const reply = JSON.parse(await send(name, JSON.stringify(request), signal));
  if (signal?.aborted) throw signal.reason;
  if ("error" in reply) throw new Refusal(reply);
  return reply;
};

/** @type {Declared["legalMoves"]} */
export const legalMoves = async (moves, setting) => (await ask("position", { ...setting, moves })).moves.map((move) => move.text);

/** @type {Declared["result"]} */
export const result = async (moves, setting) => (await ask("position", { ...setting, moves })).result;

/** @type {Declared["bestMove"]} */
export const bestMove = async (moves, thinking) => (await ask("move", { ...thinking, moves })).move;

/** @type {Declared["values"]} */
export const values = async (moves, thinking) => (await ask("values", { ...thinking, moves })).values;
