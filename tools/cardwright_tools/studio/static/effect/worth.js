/** Beside the editor: the card's worth against the field, and what it was before the edit. */

import { saveAll } from "../editor/drafts.js";
import { between, intervalBar, percent, points, scaleFor } from "../jobs/figures.js";
import { asSide } from "../jobs/forms.js";
import { cancel, follow } from "../jobs/job.js";
import { watchButton } from "../jobs/replay.js";
import { Fault, post } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { link } from "../shell/router.js";
import { failed } from "../shell/states.js";
import { counted } from "../shell/words.js";

/**
 * @typedef {object} Appraisal
 * @property {number} worth
 * @property {number[]} interval
 * @property {number} played
 * @property {boolean} swapped
 * @property {number} armies
 * @property {number} battles
 * @property {number} aborted
 * @property {import("../jobs/replay.js").Battle[]} replays
 */

const SELDOM = 0.5;

export class Worth {
  #figures = h("div", { class: "stack figures" });
  #status = h("div", { class: "faint status" }, "Waiting for the card to be checked…");
  #following = new AbortController();
  /** @type {string | undefined} */
  #valued;
  #card;

  /**
   * @param {{sort: string, name: string, before: string}} card
   * @param {AbortSignal} left
   */
  constructor(card, left) {
    this.#card = card;
    left.addEventListener("abort", () => this.#following.abort());
    const about = "How many more battles in 100 a random army wins with this card.";
    this.element = h(
      "section",
      { class: "panel stack worth" },
      h("div", {}, h("h2", {}, "Worth against the field"), h("p", { class: "faint" }, about)),
      this.#figures,
      this.#status,
      h(
        "div",
        { class: "row" },
        h(
          "a",
          { class: "button", href: link("effect", { page: "sweep", card: card.name }) },
          "Sweep a number",
        ),
        h(
          "a",
          { class: "button", href: link("effect", { page: "matchup", side: asSide(card.name) }) },
          "Matchup",
        ),
      ),
    );
  }

  /**
   * @param {string} text
   * @param {boolean} hasErrors
   */
  async update(text, hasErrors) {
    if (text === this.#valued) return;
    this.#valued = text;
    this.#following.abort();
    this.#following = new AbortController();
    const { signal } = this.#following;
    this.#figures.classList.add("stale");
    fill(
      this.#status,
      hasErrors ? "Mend the card's mistakes to see its worth." : "Playing the first battles…",
    );
    if (hasErrors) return;
    try {
      await saveAll();
      if (signal.aborted) return;
      const job = await post("worth", { ...this.#card, text });
      if (signal.aborted) cancel(job);
      signal.addEventListener("abort", () => cancel(job));
      await follow(job, signal, (news) => this.#show(news));
    } catch (error) {
      this.#valued = undefined;
      if (!signal.aborted) fill(this.#status, failed(error));
    }
  }

  /** @param {import("../jobs/job.js").Job} job */
  #show({ job, status, stage, total, result, fault }) {
    if (fault) throw new Fault(fault);
    if (!result) {
      const note =
        status === "cancelled" ? "Another tab is valuing a card. Type to go on here" : !total && stage;
      return note && fill(this.#status, `${note}…`);
    }
    /** @type {{now: Appraisal, before: Appraisal | null}} */
    const { now, before } = result;
    const count = `${counted(now.battles, "battle")} in ${counted(now.armies, "army", "armies")}`;
    fill(this.#status, status === "running" ? `${count}, and counting…` : `${count}.`);
    const state = JSON.stringify([job, result]);
    if (state === this.#figures.dataset.state) return;
    this.#figures.dataset.state = state;
    const scale = scaleFor([...now.interval, ...(before?.interval ?? [])]);
    this.#figures.classList.remove("stale");
    fill(
      this.#figures,
      figure("Now", now, scale, job),
      before && figure("Before your edit", before, scale, job),
      remarks(now).map((remark) => h("p", { class: "faint" }, remark)),
    );
  }
}

/**
 * @param {string} label
 * @param {Appraisal} appraisal
 * @param {number[]} scale
 * @param {number} job
 */
function figure(label, { worth, interval, replays }, scale, job) {
  const tone = label === "Now" ? "now" : "before";
  const none = h("span", { class: "faint" }, "It has decided no battle yet.");
  return h(
    "div",
    { class: `figure ${tone}` },
    h("h3", {}, label),
    h("p", {}, h("strong", {}, points(worth)), h("span", { class: "faint" }, between(interval))),
    intervalBar(worth, interval, scale, tone),
    watchButton(job, replays, "Watch a battle that it decides") || none,
  );
}

/** @param {Appraisal} appraisal */
function remarks({ swapped, played, aborted }) {
  return [
    swapped && "The rules allow no gap, so it is measured against another card in its place.",
    played < SELDOM && `It was played in ${percent(played)} of the battles that were looked at.`,
    aborted > 0 && `${counted(aborted, "battle")} aborted. The range allows for them.`,
  ].filter(Boolean);
}
