/** The screens, in the order of the navigation. @type {import("./shell/router.js").Screen[]} */
export const SCREENS = [];
