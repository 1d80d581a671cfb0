// The types of spar.js, which are those of version 1 of Spar's API.

/** 0 is the side that the game names first, and 1 the other. */
export type Side = number;

/** Which game is meant. A static site has only one, and on a server the default is that of its first agent. */
export interface Setting {
  game?: string;
  /** The first position, as the game writes it, unless it is the usual one. */
  start?: string;
  /** Gives the request up, and ends its search. */
  signal?: AbortSignal;
}

/** Who is asked, and how hard it thinks. A depth or a time takes the place of the agent's own limits. */
export interface Thinking extends Setting {
  agent?: string;
  depth?: number;
  /** At most 10. */
  seconds?: number;
}

/** The legal moves after some others. There are none once the game is over. */
export function legalMoves(moves: string[], setting?: Setting): Promise<string[]>;

/** How a game has ended, or null if it goes on. */
export function result(moves: string[], setting?: Setting): Promise<Result | null>;

/** The move that the agent plays. A seed settles ties the same way each time. */
export function bestMove(moves: string[], thinking?: Thinking & { seed?: number }): Promise<string>;

/** The agent's value of each legal move, for the side to move, with the move that it prefers first. */
export function values(moves: string[], thinking?: Thinking): Promise<Value[]>;

/** Makes any request of the API. */
export function ask<Name extends keyof Requests>(name: Name, request: Requests[Name] & { signal?: AbortSignal }): Promise<Replies[Name]>;

/** What a wrong request is rejected with. Its message names the cause. */
export class Refusal extends Error {
  constructor(failure: Failure);
  /** Of an illegal game, the plies that can be played; -1 if its first position is at fault. */
  legal?: number;
  /** The same request may succeed later. */
  busy?: boolean;
}

export interface Failure { error: string; legal?: number; busy?: boolean }

type Line = Setting & { moves?: string[] };

export interface Requests {
  site: object;
  position: Line;
  move: Line & Thinking & { seed?: number };
  values: Line & Thinking;
  review: Line & Thinking;
  explain: Line & { cells: number[] };
  record: Line & { players?: string[] };
  open: { game?: string; name?: string; text: string };
}

export interface Replies {
  site: Site;
  position: Position;
  move: { move: string };
  values: Analysis;
  review: Verdict;
  explain: { reason: string };
  record: { name: string; text: string };
  open: { game: string; start: string; moves: string[]; players: string[]; has_more: boolean };
}

export interface Site {
  version: number;
  /** The game of a request that names none. */
  game: string;
  games: Game[];
  /** The folders whose reports a server shows. */
  runs: string[];
}

export interface Game {
  name: string;
  /** Its name with its size. */
  label: string;
  how_to_play: string;
  sides: string[];
  /** Elsewhere a cell is its index here. Neighbours are 1 apart, and y grows downwards. */
  cells: { name: string; x: number; y: number }[];
  /** Pairs of cells that are joined. */
  lines: number[][];
  /** The cells that belong to each side. */
  goals: number[][];
  hexagonal: boolean;
  pieces: Piece[];
  neutral: Piece[];
  /** The side whose pieces begin at the bottom, if the sides face each other. */
  near: Side | null;
  /** Pieces fall down a column. */
  drops: boolean;
  /** A move may be given by its ends. */
  jumps: boolean;
  agents: Agent[];
  /** The agent of a request that names none. */
  agent: string;
  /** The agent whose values stand in for those of one that has none. */
  judge: string;
}

export interface Piece { name: string; symbol: string }

export interface Agent {
  name: string;
  has_values: boolean;
  takes_depth: boolean;
  takes_seconds: boolean;
  /** It changes when the agent is loaded again, as after a resume. */
  version: number;
}

export interface Position {
  turn: Side;
  result: Result | null;
  moves: Move[];
  played: { text: string; cells: number[]; side: Side }[];
  /** What a person must choose as each of a move's cells. */
  prompts: string[];
  /** What stands on each cell. */
  board: (Occupant | null)[];
  /** The number on each cell, in a game of counts. */
  counts: number[] | null;
  /** Of a game with no board. */
  features: { name: string; value: number }[];
}

export interface Result {
  /** Null in a draw. */
  winner: Side | null;
  /** The first side's lead, in a game that has a count. */
  margin: number;
  text: string;
}

export interface Move {
  text: string;
  /** Those that a player touches, in order. */
  cells: number[];
  /** The piece that it leaves on its last cell, in a game with several kinds. */
  becomes: string;
}

/** Kind is an index into the game's pieces, or into its neutral ones. */
export interface Occupant { side: Side; kind: number; neutral: boolean }

export interface Analysis {
  depth: number;
  /** The first move is from an opening book, whatever its value. */
  by_book: boolean;
  values: Value[];
}

export interface Value {
  move: string;
  /** A forced win is worth about 1e9, and a forced loss -1e9. */
  value: number;
  /** 1 or -1 if the search sees a win or a loss, which is then some plies away. */
  outcome: number;
  plies: number;
  certainty: "exact" | "at most" | "at least" | "solved";
  /** The widest that can be forced, if a solver has found it. */
  margin: number | null;
  /** The play that it expects, from this move on. */
  line: string[];
}

/** A deeper search's view of a move. Its values are for the side that played it. */
export interface Verdict {
  ply: number;
  side: string;
  move: string;
  value: number;
  best: string;
  best_cells: number[];
  best_value: number;
  line: string[];
  loss: number;
  /** The loss in words, or "". */
  cost: string;
}
