// @ts-check
// The back end of "spar serve". A static site has another file in this one's place.

/**
 * send returns the reply to a request. Both are JSON.
 * @param {string} name
 * @param {string} body
 * @param {AbortSignal} [signal]
 */
export async function send(name, body, signal) {
  try {
    const response = await fetch(new URL(`api/v1/${name}`, import.meta.url).href, { method: "POST", body, signal });
    return await response.text();
  } catch (error) {
    throw signal?.aborted ? error : new Error("Spar does not answer. Is it still running?");
  }
}
