/** Saves what is typed. Until the file has it, it is kept in the browser's storage, and tried again. */

import { asFault, Fault, post, setIdentity } from "../shell/api.js";
import { forgetRevision, onFilesChanged } from "../shell/watching.js";

/** @typedef {{sort: string, name: string, nth: number} | {file: string}} Target */

/**
 * @typedef {object} Draft
 * @property {Target} target
 * @property {string} text
 * @property {string[]} bases What the file may hold without a conflict: its last text, and those sent since.
 * @property {boolean} [utf8] The author has agreed to a change of encoding.
 * @property {Fault["details"]} [trouble] Why it is not saved.
 */

const QUIET_MILLISECONDS = 300;
const RETRY_MILLISECONDS = 2000;

/** By their keys in the storage. Each tab makes its own keys. @type {Map<string, Draft>} */
export const drafts = new Map();
/** "change" tells of any draft. "saved" and "dropped" have the detail `{target, text}`. */
export const draftEvents = new EventTarget();

let timer = 0;
let saving = Promise.resolve();

const prefix = () => `draft ${setIdentity()} `;

/** @param {Target} target */
export const routeOf = (target) => ("file" in target ? "file" : "entry");

/** @param {Target} target */
export const nameOf = (target) => ("file" in target ? target.file : target.name);

/**
 * @param {Target} one
 * @param {Target} other
 */
export function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** @param {Target} target */
export function draftOf(target) {
  return [...drafts].find(([, draft]) => isSame(draft.target, target));
}

/**
 * @param {Target} target
 * @param {string | null} base None, to put back what the file no longer has.
 * @param {string} text
 */
export function keep(target, base, text) {
  const bases = base === null ? [] : [base];
  const [key, draft] = draftOf(target) ?? [prefix() + crypto.randomUUID(), { target, text, bases }];
  draft.text = text;
  store(key, draft);
  saveAfter(QUIET_MILLISECONDS);
}

/**
 * Tries again, with what the author has decided.
 * @param {string} key
 * @param {Partial<Draft>} decision
 */
export function decide(key, decision) {
  const draft = drafts.get(key);
  if (draft) store(key, Object.assign(draft, decision));
  return saveAll();
}

/** @param {string} key */
export function drop(key) {
  const target = drafts.get(key)?.target;
  forget(key);
  draftEvents.dispatchEvent(new CustomEvent("dropped", { detail: { target } }));
}

export function saveAll() {
  clearTimeout(timer);
  saving = saving.then(async () => {
    for (const [key, draft] of [...drafts]) await save(key, draft);
    if ([...drafts.values()].some(({ trouble }) => trouble && !trouble.conflict && !trouble.encoding)) {
      saveAfter(RETRY_MILLISECONDS);
    }
  });
  return saving;
}

/** For whatever works from the files. Throws a `Fault` if they lack an edit. */
export async function requireSaved() {
  await saveAll();
  const stuck = [...drafts.values()].find((draft) => draft.trouble);
  if (stuck) throw new Fault({ message: `Your edit of ${nameOf(stuck.target)} is not saved. See above.` });
}

/** Takes up whatever an earlier visit left unsaved. */
export async function recoverDrafts() {
  for (const [key, stored] of Object.entries(localStorage)) {
    if (key.startsWith(prefix())) drafts.set(key, JSON.parse(stored));
  }
  addEventListener("beforeunload", (event) => {
    if (drafts.size) event.preventDefault();
  });
  // The other side of a conflict may have changed again, or gone back.
  onFilesChanged(() => [...drafts.values()].some(({ trouble }) => trouble?.conflict) && saveAll());
  await saveAll();
}

/** @param {number} milliseconds */
function saveAfter(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(saveAll, milliseconds);
}

/**
 * @param {string} key
 * @param {Draft} draft
 */
async function save(key, draft) {
  const { target, text, bases, utf8 } = draft;
  // The file may take this text and the answer be lost.
  if (!draft.trouble?.conflict) store(key, Object.assign(draft, { bases: [...new Set([...bases, text])] }));
  try {
    const saved = await post(`${routeOf(target)}/save`, { ...target, text, bases, utf8 });
    forgetRevision();
    draftEvents.dispatchEvent(new CustomEvent("saved", { detail: { target, text: saved.text } }));
    if (draft.text === text) forget(key);
    else store(key, Object.assign(draft, { bases: [saved.text], trouble: undefined }));
  } catch (error) {
    const trouble = asFault(error).details;
    if (drafts.has(key)) store(key, Object.assign(draft, { trouble }, trouble.gone ? {} : { bases }));
  }
}

/**
 * @param {string} key
 * @param {Draft} draft
 */
function store(key, draft) {
  drafts.set(key, draft);
  try {
    localStorage.setItem(key, JSON.stringify(draft));
  } catch {
    // With no room there, the browser still asks before it leaves the page.
  }
  draftEvents.dispatchEvent(new Event("change"));
}

/** @param {string} key */
function forget(key) {
  drafts.delete(key);
  localStorage.removeItem(key);
  draftEvents.dispatchEvent(new Event("change"));
}
