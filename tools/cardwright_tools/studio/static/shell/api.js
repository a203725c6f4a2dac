/** Calls the routes of the server. */

/** What the server could not do, in words for the author. */
export class Fault extends Error {
  /** @param {{message: string} & Record<string, any>} details */
  constructor(details) {
    super(details.message);
    this.details = details;
  }
}

const GONE = "The studio is not answering. Start it again, and open the address that it prints.";
const BUG = "Cardwright has a bug. The terminal that runs the studio has the details to report.";

let identity = "";

/** @param {string} ofTheSet */
export function identify(ofTheSet) {
  identity = ofTheSet;
}

export function setIdentity() {
  return identity;
}

/**
 * The address of a GET route, for a picture or a link.
 * @param {string} route
 * @param {Record<string, string>} [values]
 */
export function address(route, values = {}) {
  return `/api/${route}?${new URLSearchParams(values)}`;
}

/**
 * Throws a `Fault`.
 * @param {string} route
 * @param {Record<string, string>} [values]
 * @returns {Promise<any>}
 */
export function get(route, values = {}) {
  return call(address(route, values), {});
}

/**
 * Throws a `Fault`.
 * @param {string} route
 * @param {object} [values]
 * @returns {Promise<any>}
 */
export function post(route, values = {}) {
  return call(`/api/${route}`, { method: "POST", body: JSON.stringify(values) });
}

/**
 * @param {string} url
 * @param {RequestInit} request
 */
async function call(url, request) {
  const headers = new Headers({ "Content-Type": "application/json" });
  if (identity) headers.set("X-Cardwright-Set", identity);
  const response = await fetch(url, { ...request, headers }).catch(() => null);
  if (response && !response.ok && response.status !== 403) throw new Fault({ message: BUG });
  const answer = response?.ok ? await response.json().catch(() => null) : null;
  if (!answer) throw new Fault({ message: GONE, gone: true });
  if (answer.fault) throw new Fault(answer.fault);
  return answer;
}

/**
 * For a `catch`. Anything but a `Fault` is a bug in the page, and is thrown on.
 * @param {unknown} error
 */
export function asFault(error) {
  if (error instanceof Fault) return error;
  throw error;
}
