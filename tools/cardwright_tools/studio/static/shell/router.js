/** Shows the screen that the address names, as in `#write?card=Treants`. */

import { byId, fill, h } from "./dom.js";
import { failed } from "./states.js";

/**
 * @typedef {object} Visit
 * @property {HTMLElement} root An empty element, which is the screen's to fill.
 * @property {URLSearchParams} query
 * @property {AbortSignal} left Fires when the author goes elsewhere. Give it to each outside listener.
 */

/**
 * @typedef {object} Screen
 * @property {string} name Its part of the address.
 * @property {string} title
 * @property {(visit: Visit) => void | Promise<void>} show A `Fault` that it throws is shown in its place.
 */

/**
 * @param {string} screen
 * @param {Record<string, string>} [query]
 */
export function link(screen, query = {}) {
  return `#${screen}?${new URLSearchParams(query)}`.replace(/\?$/, "");
}

/** Shows the present address afresh. */
export function refresh() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** @param {Screen[]} screens */
export function startRouter(screens) {
  let visit = new AbortController();

  async function show() {
    const [name, query] = location.hash.slice(1).split("?");
    const screen = screens.find((one) => one.name === name) ?? screens[0];
    if (!screen) return;
    visit.abort();
    visit = new AbortController();
    fill(
      byId("screens"),
      screens.map((one) =>
        h("a", { href: link(one.name), "aria-current": one === screen && "page" }, one.title),
      ),
    );
    const root = h("div", { class: `screen ${screen.name}` });
    fill(byId("screen"), root);
    try {
      await screen.show({ root, query: new URLSearchParams(query), left: visit.signal });
    } catch (error) {
      fill(root, failed(error, refresh));
    }
  }

  addEventListener("hashchange", show);
  show();
}
