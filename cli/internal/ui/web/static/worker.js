// @ts-check
// Runs spar.wasm. The first message has the program and the agent, and each later one a request.

import "./wasm_exec.js"; // which defines Go

/** @typedef {(name: string, body: string) => string | undefined} Answer */
/** @typedef {{importObject: WebAssembly.Imports, run: (instance: WebAssembly.Instance) => Promise<void>}} Runtime */

/**
 * @param {{program: WebAssembly.Module, bundle: ArrayBuffer}} parts
 * @returns {Promise<Answer>}
 */
async function start({ program, bundle }) {
  /** @type {Runtime} */
  const go = new (Reflect.get(self, "Go"))();
  const instance = await WebAssembly.instantiate(program, go.importObject);
  return new Promise((begin, fail) => {
    Reflect.set(self, "spar", { bundle: new Uint8Array(bundle), begin });
    go.run(instance).then(() => fail(new Error("its main function ended without calling cli.Main")), fail);
  });
}

/**
 * @param {Promise<Answer>} started
 * @param {{name: string, body: string}} request
 */
async function reply(started, { name, body }) {
  const text = (await started)(name, body);
  if (text === undefined) throw new Error("it panicked, and the console says where");
  postMessage(text);
}

onmessage = (first) => {
  const started = start(first.data);
  onmessage = (next) => reply(started, next.data).catch(reportError);
};
