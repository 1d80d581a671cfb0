// @ts-check
// The back end of a static site: Spar as WebAssembly, in two web workers. One searches, so that the other
// can always answer for the rules at once.

const grace = 100; // milliseconds in which a search that is given up may still end, about as long as a new worker takes

/** @param {string} name */
async function load(name) {
  const response = await fetch(new URL(name, import.meta.url).href);
  if (!response.ok) throw new Error(`The site lacks ${name}: its host answers ${response.status}.`);
  return response.arrayBuffer();
}

// compileStreaming would need the host to know the file's media type.
const parts = Promise.all([load("spar.wasm").then((bytes) => WebAssembly.compile(bytes)), load("agent.bin")]);

/** A Lane has one worker, which takes its requests in turn. */
class Lane {
  constructor() {
    /** @type {Worker | null} */
    this.worker = null;
    /** @type {Promise<unknown>} */
    this.latest = this.send("site", "", undefined).catch(() => {}); // starts the worker; a failure comes again at the next request
  }

  /** @type {(name: string, body: string, signal?: AbortSignal) => Promise<string>} */
  send(name, body, signal) {
    const reply = Promise.allSettled([this.latest]).then(() => this.run(name, body, signal));
    this.latest = reply;
    return reply;
  }

  /** @type {(name: string, body: string, signal?: AbortSignal) => Promise<string>} */
  async run(name, body, signal) {
    const [program, bundle] = await parts;
    if (signal?.aborted) throw signal.reason;
    if (!this.worker) {
      this.worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.worker.postMessage({ program, bundle });
    }
    try {
      return await exchange(this.worker, { name, body }, signal);
    } catch (error) {
      this.worker.terminate(); // nothing else can stop a search
      this.worker = null;
      throw error;
    }
  }
}

/**
 * @param {Worker} worker
 * @param {{name: string, body: string}} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<string>}
 */
function exchange(worker, request, signal) {
  return new Promise((resolve, reject) => {
    const giveUp = () => setTimeout(() => reject(signal?.reason), grace);
    signal?.addEventListener("abort", giveUp);
    worker.onerror = (event) => reject(new Error(`The agent's program has stopped: ${event.message ?? "its scripts cannot be loaded"}`));
    worker.onmessage = (event) => {
      signal?.removeEventListener("abort", giveUp);
      resolve(event.data);
    };
    worker.postMessage(request);
  });
}

const rules = new Lane(), searches = new Lane();

/**
 * send returns the reply to a request. Both are JSON.
 * @param {string} name
 * @param {string} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<string>}
 */
export function send(name, body, signal) {
  return ["move", "values", "review"].includes(name) ? searches.send(name, body, signal) : rules.send(name, body, undefined);
}
