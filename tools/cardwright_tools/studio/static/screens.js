import { balance } from "./balance/screen.js";
import { effect } from "./effect/screen.js";
import { play } from "./play/screen.js";
import { prototype } from "./prototype/screen.js";
import { write } from "./write/screen.js";

/** The screens, in the order of the navigation. @type {import("./shell/router.js").Screen[]} */
export const SCREENS = [write, effect, play, balance, prototype];
