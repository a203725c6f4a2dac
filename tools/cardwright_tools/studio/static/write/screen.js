import { showEntry } from "./entry_page.js";
import { showFile } from "./file_page.js";
import { showGallery } from "./gallery.js";

/** @type {import("../shell/router.js").Screen} */
export const write = {
  name: "write",
  title: "Write",
  show(visit) {
    if (visit.query.has("name")) return showEntry(visit);
    return visit.query.has("file") ? showFile(visit) : showGallery(visit);
  },
};
