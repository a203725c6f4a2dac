/** An editor on one card, army or file. It saves and checks as it is typed, and follows the file. */

import { asFault, post } from "../shell/api.js";
import { ask } from "../shell/dialog.js";
import { fill, h } from "../shell/dom.js";
import { afterQuiet, oneAtATime } from "../shell/pacing.js";
import { refresh } from "../shell/router.js";
import { failed, toast } from "../shell/states.js";
import { onFilesChanged } from "../shell/watching.js";
import { cardMode } from "./colours.js";
import { offerWords } from "./completion.js";
import { draftEvents, draftOf, isSame, keep, nameOf, routeOf, saveAll } from "./drafts.js";
import { Marks } from "./marks.js";
import { bothVersions } from "./unsaved.js";

const OPTIONS = {
  fontFamily: "var(--mono)",
  fontSize: 14,
  tabSize: 2,
  wrap: true,
  behavioursEnabled: false,
  showPrintMargin: false,
  showFoldWidgets: false,
  highlightActiveLine: false,
  enableKeyboardAccessibility: true,
};

export class Editor {
  box = h("div", { class: "text" });
  /** Mistakes, and word of a change from elsewhere. */
  notes = h("div", { class: "notes" });
  ace = ace.edit(this.box, OPTIONS);
  /** @type {(hasErrors: boolean) => unknown} */
  onChecked = () => {};

  #marks = new Marks(this.ace);
  #notice = h("div");
  #edits = 0;
  #isFollowing = false;
  #target;
  #saved;
  #left;

  /**
   * @param {import("./drafts.js").Target} target
   * @param {{text: string, read_only: string}} read
   * @param {AbortSignal} left
   */
  constructor(target, read, left) {
    this.#target = target;
    this.#saved = read.text;
    this.#left = left;
    this.notes.append(this.#notice, this.#marks.list);
    this.ace.session.setMode(cardMode());
    this.ace.session.setNewLineMode("unix");
    this.ace.session.setValue(draftOf(target)?.[1].text ?? read.text);
    this.ace.setReadOnly(Boolean(read.read_only));
    this.ace.setOption("textInputAriaLabel", `Text of ${nameOf(target)}`);
    this.ace.renderer.setScrollMargin(10, 10, 0, 0);
    this.ace.commands.addCommand({ name: "save", bindKey: { win: "Ctrl-S", mac: "Cmd-S" }, exec: saveAll });
    offerWords(this.ace, target);
    this.#listen();
  }

  get text() {
    return this.ace.getValue();
  }

  /** As if it were typed, so that Ctrl-Z takes it back. */
  set text(text) {
    this.ace.setValue(text, 1);
  }

  #listen() {
    const check = oneAtATime(() => this.#check());
    // Replacing a text is two changes, and a whole file takes longer to check than a card.
    const checkSoon = afterQuiet("file" in this.#target ? 200 : 0, check, this.#left);
    this.ace.on("change", () => {
      checkSoon();
      if (this.#isFollowing) return;
      this.#edits += 1;
      toast(""); // Its Undo would now take back this typing instead.
      this.#notice.querySelector(".removed")?.remove();
      keep(this.#target, this.#saved, this.text);
    });
    this.#onDraft("saved", (text) => {
      this.#saved = text;
    });
    this.#onDraft("dropped", refresh);
    onFilesChanged(() => this.#follow(checkSoon), this.#left);
    this.#left.addEventListener("abort", () => this.ace.destroy());
    checkSoon();
  }

  /**
   * @param {string} type
   * @param {(text: string) => void} listener
   */
  #onDraft(type, listener) {
    const filtered = (/** @type {Event} */ event) => {
      const { target, text } = /** @type {CustomEvent} */ (event).detail;
      if (isSame(target, this.#target)) listener(text);
    };
    draftEvents.addEventListener(type, filtered, { signal: this.#left });
  }

  async #check() {
    if (this.#left.aborted) return;
    const { text } = this;
    this.box.ariaBusy = "true";
    try {
      /** @type {{marks: import("./marks.js").Mark[]}} */
      const { marks } = await post(`${routeOf(this.#target)}/check`, { ...this.#target, text });
      if (this.#left.aborted || text !== this.text) return;
      this.#marks.show(marks);
      this.onChecked(marks.some((mark) => mark.severity === "error"));
    } catch (error) {
      if (!asFault(error).details.gone) fill(this.#marks.list, h("li", {}, failed(error)));
    } finally {
      this.box.ariaBusy = "false";
    }
  }

  /**
   * An unsaved edit is left alone here. Saving it will show the conflict.
   * @param {() => void} check
   */
  async #follow(check) {
    if (draftOf(this.#target)) return check();
    const edits = this.#edits;
    const read = await post(`${routeOf(this.#target)}/read`, this.#target).catch(asFault);
    if (this.#left.aborted || edits !== this.#edits) return;
    if (read.details?.missing) this.#tellOfRemoval();
    if (read instanceof Error) return;
    this.#notice.querySelector(".removed")?.remove();
    if (read.text !== this.#saved) {
      this.#tellOfChange(read.text);
      this.#saved = read.text;
      this.#isFollowing = true;
      this.text = read.text;
      this.#isFollowing = false;
    }
    check();
  }

  #tellOfRemoval() {
    const message = h("span", { class: "grow" }, "This was removed or renamed elsewhere.");
    const restore = () => {
      fill(this.#notice);
      keep(this.#target, null, this.text);
    };
    const button = h("button", { onclick: restore }, "Put it back");
    fill(this.#notice, h("div", { class: "alert removed" }, message, button));
  }

  /**
   * The other editor may have written over what was saved from here.
   * @param {string} theirs
   */
  #tellOfChange(theirs) {
    const message = "This was changed elsewhere, and now shows the file's text.";
    const mine = this.text;
    const restore = () => {
      fill(this.#notice);
      this.text = mine;
    };
    const compare = () =>
      ask(message, [bothVersions(mine, theirs)], [{ label: "Go back to mine", run: restore }], "Close");
    const button = h("button", { onclick: compare }, "Compare");
    fill(this.#notice, h("div", { class: "alert" }, h("span", { class: "grow" }, message), button));
  }
}
