/** A form that starts a job, with its progress and its result. The job goes on if the screen is left. */

import { requireSaved } from "../editor/drafts.js";
import { Fault, post } from "../shell/api.js";
import { fill, h } from "../shell/dom.js";
import { failed } from "../shell/states.js";
import { cancel, follow, Progress } from "./job.js";

/** @typedef {import("./job.js").Job} Job */

/**
 * @typedef {object} Plan
 * @property {string} route It is the name of the job's lane too.
 * @property {string} verb
 * @property {import("../shell/dom.js").Child[]} fields
 * @property {() => object} values
 * @property {HTMLElement} atFirst
 * @property {(result: any, job: number) => import("../shell/dom.js").Child[]} render
 */

const STALE = "The set has changed since this was worked out. Run it again for today's figures.";

/**
 * @param {Plan} plan
 * @param {AbortSignal} left
 */
export async function jobPanel(plan, left) {
  const [progress, stop] = [new Progress(), h("button", { type: "button" }, "Cancel")];
  const running = h("div", { class: "row panel", hidden: true }, progress.element, stop);
  const [note, results] = [h("div", { class: "note" }), h("div", { class: "stack" }, plan.atFirst)];
  let following = new AbortController();

  /** @param {Job} first */
  function watch(first) {
    let rendered = "";
    following.abort();
    following = new AbortController();
    stop.onclick = () => cancel(first);
    fill(note, first.is_stale && first.result && h("p", { class: "alert" }, STALE));
    fill(results);
    follow(first, AbortSignal.any([left, following.signal]), (job) => {
      running.hidden = job.status !== "running";
      progress.show(job);
      if (job.fault) fill(note, failed(new Fault(job.fault)));
      if (job.status === "cancelled")
        fill(note, h("p", { class: "alert" }, `Cancelled. "${plan.verb}" starts it again.`));
      if (job.result && JSON.stringify(job.result) !== rendered)
        fill(results, plan.render(job.result, job.job));
      rendered = JSON.stringify(job.result);
    });
  }

  /** @param {SubmitEvent} event */
  async function start(event) {
    event.preventDefault();
    try {
      await requireSaved();
      watch(await post(plan.route, plan.values()));
    } catch (error) {
      fill(note, failed(error));
    }
  }

  const go = h("button", { class: "primary" }, plan.verb);
  const latest = await post("job/latest", { lane: plan.route });
  if (latest.job) watch(latest);
  return [h("form", { class: "panel terms", onsubmit: start }, plan.fields, go), running, note, results];
}
