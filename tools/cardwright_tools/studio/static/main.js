import { recoverDrafts } from "./editor/drafts.js";
import { showUnsaved } from "./editor/unsaved.js";
import { SCREENS } from "./screens.js";
import { get, identify } from "./shell/api.js";
import { byId } from "./shell/dom.js";
import { startRouter } from "./shell/router.js";
import { watchFiles } from "./shell/watching.js";

// The cookie is set, so the token need not stay in the address bar or the history.
history.replaceState(null, "", `/${location.hash}`);

/** @type {{name: string, folder: string, identity: string}} */
const about = await get("about");
identify(about.identity);
byId("set-name").textContent = about.name;
byId("set-name").title = about.folder;
document.title = `${about.name} · Cardwright studio`;
showUnsaved();
await recoverDrafts();
await watchFiles();
startRouter(SCREENS);
