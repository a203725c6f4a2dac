/** Play: the game that is under way, or else the form that starts one. */

import { get } from "../shell/api.js";
import { fill } from "../shell/dom.js";
import { waiting } from "../shell/states.js";
import { leavingButton } from "./leaving.js";
import { showSetup } from "./setup.js";
import { showTable } from "./table.js";

/** @type {import("../shell/router.js").Screen} */
export const play = {
  name: "play",
  title: "Play",
  async show(visit) {
    const wait = waiting("Looking for a game in progress…");
    wait.append(leavingButton("Give it up"));
    fill(visit.root, wait);
    const { game } = await get("play");
    if (game) showTable(visit, game);
    else await showSetup(visit, (started) => showTable(visit, started));
  },
};
