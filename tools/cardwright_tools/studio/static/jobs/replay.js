/** Shows the battles behind a figure. */

import { address, Fault, post } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { failed, waiting } from "../shell/states.js";
import { cancel, follow } from "./job.js";

/** @typedef {{label: string, sides: string[], seed: number, change: string}} Battle */

/**
 * @param {number} job
 * @param {Battle[]} battles
 * @param {string} [label]
 */
export function watchButton(job, battles, label = "Watch a battle") {
  const onclick = () => new Theatre().offer(job, battles);
  return battles.length > 0 && h("button", { class: "link", onclick }, label);
}

/**
 * For a figure whose battle is yet to be found.
 * @param {{job: number, card: string, change?: string, sides?: string[]}} wanted
 */
export function findButton(wanted) {
  return h("button", { class: "link", onclick: () => new Theatre().find(wanted) }, "Watch a battle");
}

/** @param {Event & {target: HTMLIFrameElement}} event */
const takeKeys = (event) => event.target.contentWindow?.focus();

class Theatre {
  #tabs = h("div", { class: "row grow" });
  #stage = h("div", { class: "stage" });
  #closed = new AbortController();
  #showing = 0;

  constructor() {
    const close = h("button", {}, "Close");
    const top = h("div", { class: "row" }, this.#tabs, close);
    const dialog = h("dialog", { class: "theatre", "aria-label": "Replay" }, top, this.#stage);
    close.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => {
      this.#closed.abort();
      dialog.remove();
    });
    // The replay has the keys, and passes this one on.
    addEventListener("message", ({ data }) => data === "Escape" && dialog.close(), {
      signal: this.#closed.signal,
    });
    document.body.append(dialog);
    dialog.showModal();
  }

  /** @param {{job: number, card: string}} wanted */
  async find(wanted) {
    fill(this.#stage, waiting(`Looking for a battle that ${wanted.card} decides…`));
    try {
      const search = await post("telling", wanted);
      this.#closed.signal.addEventListener("abort", () => cancel(search));
      await follow(search, this.#closed.signal, ({ status, result, fault }) => {
        if (status === "done") this.offer(wanted.job, result.battles);
        else if (status !== "running") throw new Fault(fault ?? { message: "The search was cancelled." });
      });
    } catch (error) {
      fill(this.#stage, failed(error));
    }
  }

  /**
   * @param {number} job
   * @param {Battle[]} battles
   */
  offer(job, battles) {
    const tabs = battles.map((battle) => {
      const tab = h("button", { class: "tab" }, battle.label);
      tab.addEventListener("click", () => {
        for (const other of tabs) other.setAttribute("aria-pressed", String(other === tab));
        this.#play(job, battle);
      });
      return tab;
    });
    fill(this.#tabs, tabs);
    tabs[0].click();
  }

  /**
   * @param {number} job
   * @param {Battle} battle
   */
  async #play(job, battle) {
    const showing = ++this.#showing;
    fill(this.#stage, waiting("Playing the battle…"));
    const shown = await post("replay", { job, ...battle }).then(
      (page) => h("iframe", { title: "Replay", src: address("replay/page", page), onload: takeKeys }),
      failed,
    );
    if (showing === this.#showing) fill(this.#stage, shown);
  }
}
