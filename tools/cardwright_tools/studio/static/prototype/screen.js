/** Prototype: choose a form, see it, and export it. */

import { address, asFault, get, post } from "../shell/api.js";
import { field, fill, h } from "../shell/dom.js";
import { link } from "../shell/router.js";
import { empty, failed, waiting } from "../shell/states.js";
import { onFilesChanged } from "../shell/watching.js";
import { counted } from "../shell/words.js";

/** @typedef {{card: string, message: string, hint: string}} Problem */

const FORMS = {
  pdf: {
    title: "PDF to print",
    about: "Poker-size cards with cut marks.",
    next: "Print it at 100%, not “fit to page”.",
  },
  png: { title: "Pictures", about: "A PNG of each card, at 300 dots to the inch.", next: "" },
  tts: {
    title: "Tabletop Simulator",
    about: "A deck, with its sheets.",
    next: "Copy that file into Tabletop Simulator's folder Saves/Saved Objects. It is then under Objects.",
  },
};
const PROGRESS_MILLISECONDS = 500;

/** The choices, which last until the page is reloaded. */
const chosen = {
  form: /** @type {keyof typeof FORMS} */ ("pdf"),
  paper: /-(US|CA|MX)$/.test(navigator.language) ? "letter" : "a4",
  bleed: false,
  backs: false,
  all: false,
  url: "",
};

const order = () => ({
  ...chosen,
  bleed: chosen.bleed && chosen.form !== "tts",
  url: chosen.form === "tts" ? chosen.url : "",
});

/** @type {import("../shell/router.js").Screen} */
export const prototype = { name: "prototype", title: "Prototype", show };

/** @param {import("../shell/router.js").Visit} visit */
async function show({ root, left }) {
  fill(root, waiting("Reading the set…"));
  /** @type {{own: number, all: number}} */
  const cards = await get("prototype");
  if (!cards.all) {
    const write = h("a", { class: "button primary", href: link("write") }, "Write a card");
    return fill(
      root,
      empty("There are no cards to export", "Write one, and it will be here to print.", write),
    );
  }
  chosen.all = (chosen.all && cards.own < cards.all) || !cards.own;
  const preview = h("div", { class: "preview stack" });
  const outcome = h("div", { class: "outcome stack", role: "status" });
  const button = h("button", { class: "primary" }, "Export");
  let latest = 0;

  async function showPreview() {
    const mine = ++latest;
    if (!preview.firstChild) fill(preview, waiting("Laying the cards out…"));
    preview.ariaBusy = "true";
    const shown = await post("prototype/preview", order()).then(previewOf, (error) => [
      failed(error, showPreview),
    ]);
    if (mine !== latest) return;
    preview.ariaBusy = "false";
    fill(preview, shown);
  }

  function changed() {
    if (!button.disabled) fill(outcome);
    showPreview();
  }

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    button.disabled = true;
    await runExport(outcome);
    button.disabled = false;
  }

  const form = h(
    "form",
    { class: "panel stack", onsubmit: submit },
    h("h1", {}, "Prototype"),
    controls(cards, changed),
    button,
    outcome,
  );
  fill(root, h("div", { class: "press" }, form, preview));
  onFilesChanged(showPreview, left);
  showPreview();
}

/**
 * @param {{own: number, all: number}} cards
 * @param {() => void} changed
 */
function controls(cards, changed) {
  /** @param {Partial<typeof chosen>} change */
  function choose(change) {
    Object.assign(chosen, change);
    showThoseThatApply();
    changed();
  }

  /** @param {"bleed" | "backs" | "all"} name @param {string} title @param {string} about */
  function tick(name, title, about) {
    /** @type {HTMLInputElement} */
    const box = h("input", {
      type: "checkbox",
      checked: chosen[name],
      onchange: () => choose({ [name]: box.checked }),
    });
    return choice(box, title, about);
  }

  function showThoseThatApply() {
    paperField.hidden = chosen.form !== "pdf";
    bleed.hidden = backs.hidden = chosen.form === "tts";
    urlField.hidden = chosen.form !== "tts";
  }

  const forms = /** @type {(keyof typeof FORMS)[]} */ (Object.keys(FORMS)).map((form) => {
    const radio = h("input", {
      type: "radio",
      name: "form",
      checked: form === chosen.form,
      onchange: () => choose({ form }),
    });
    return choice(radio, FORMS[form].title, FORMS[form].about);
  });
  const papers = ["A4", "Letter"].map((name) =>
    h("option", { selected: name.toLowerCase() === chosen.paper }, name),
  );
  /** @type {HTMLSelectElement} */
  const paper = h("select", { onchange: () => choose({ paper: paper.value.toLowerCase() }) }, papers);
  /** @type {HTMLInputElement} */
  const url = h("input", {
    value: chosen.url,
    placeholder: "Only on this computer",
    onchange: () => choose({ url: url.value }),
  });
  const [paperField, urlField] = [
    field("Paper", paper),
    field("Web address where you will put the sheets", url),
  ];
  const bleed = tick("bleed", "Bleed", "An eighth of an inch to trim off.");
  const backs = tick("backs", "Backs", "The game's name, or your back.png.");
  const others = cards.all - cards.own;
  const all =
    cards.own > 0 &&
    others > 0 &&
    tick("all", "The game's own cards too", `${counted(others, "card")} more.`);
  showThoseThatApply();
  return [
    h("div", { class: "forms", role: "radiogroup", "aria-label": "Format" }, forms),
    paperField,
    bleed,
    backs,
    urlField,
    all,
  ];
}

/**
 * @param {HTMLInputElement} input
 * @param {string} title
 * @param {string} about
 */
function choice(input, title, about) {
  return h(
    "label",
    { class: "choice" },
    input,
    h("span", {}, h("b", {}, title), h("span", { class: "faint" }, about)),
  );
}

/** @param {{cards: number, pages: number, pictures: string[], problems: Problem[]}} preview */
function previewOf({ cards, pages, pictures, problems }) {
  const isPaper = chosen.form === "pdf";
  const size = counted(cards, "card") + (isPaper ? ` on ${counted(pages, "page")}` : "");
  const faults = problems.map(({ card, message, hint }) =>
    h("li", {}, `${message} ${hint} `, h("a", { href: link("write", { name: card }) }, "Open the card")),
  );
  const images = pictures.map((src, n) => h("img", { src, alt: `${isPaper ? "Page" : "Card"} ${n + 1}` }));
  return [
    h(
      "div",
      { class: "row" },
      h("h2", {}, size),
      h("span", { class: "faint" }, `The first ${isPaper ? "sheet" : "few"}:`),
    ),
    faults.length > 0 &&
      h("ul", { class: "faults", "aria-label": "What cannot be shown", tabindex: 0 }, faults),
    h("div", { class: isPaper ? "pages" : "cards" }, images),
  ];
}

/** @param {HTMLElement} outcome */
async function runExport(outcome) {
  const asked = order();
  const count = h("span", { class: "grow" }, "Drawing the cards…");
  const stop = h(
    "button",
    { type: "button", onclick: () => post("prototype/cancel").catch(asFault) },
    "Stop",
  );
  fill(
    outcome,
    h("div", { class: "row" }, h("span", { class: "spinner" }), count, asked.form !== "pdf" && stop),
  );
  const timer = setInterval(async () => {
    const { files } = await get("prototype/progress").catch(() => ({}));
    if (files) count.textContent = `${counted(files, "file")} written…`;
  }, PROGRESS_MILLISECONDS);
  try {
    const { cards, path } = await post("prototype/export", asked);
    fill(
      outcome,
      h("a", { class: "button", href: address("prototype/download"), download: true }, "Download"),
      h("p", {}, `Wrote ${counted(cards, "card")} to `, h("code", {}, path)),
      h("p", { class: "faint" }, FORMS[asked.form].next),
    );
  } catch (error) {
    const { message, details } = asFault(error);
    fill(outcome, h("p", { class: details.cancelled ? "faint" : "problem" }, message));
  } finally {
    clearInterval(timer);
  }
}
