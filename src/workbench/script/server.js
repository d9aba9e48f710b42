// Requests to anura. Addresses are relative, so each carries the page's token.

/** A request that anura turned down, with its reason as HTML. */
export class Refusal extends Error {
  /** @param {string} html */
  constructor(html) {
    super("refused");
    this.html = html;
  }
}

/**
 * Sends a file as it is, and anything else as JSON. The page says so while anura does not answer.
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<any>}
 */
export async function post(path, body) {
  const closed = /** @type {HTMLElement} */ (document.getElementById("closed"));
  const sent = body instanceof Blob ? body : JSON.stringify(body ?? {});
  const response = await fetch(path, { method: "POST", body: sent }).catch(() => null);
  // Another anura on the same port has another token.
  closed.hidden = response !== null && response.status !== 403;
  if (!response || !closed.hidden) throw new Refusal("");
  const answer = await response.json().catch(() => ({}));
  if (!response.ok)
    throw new Refusal(answer.refusal ?? `<p class="trouble refused">anura answered ${response.status}.</p>`);
  return answer;
}

/**
 * Shows HTML that anura has made, or with none takes the last notice away.
 * @param {string} html
 */
export function tell(html) {
  /** @type {HTMLElement} */ (document.getElementById("notice")).innerHTML = html;
}

/** @param {unknown} error */
export function tellOf(error) {
  if (!(error instanceof Refusal)) throw error;
  if (error.html) tell(error.html);
}
