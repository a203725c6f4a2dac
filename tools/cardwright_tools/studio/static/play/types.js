/** What the server sends of a game. The scene is that of `drawing/scene.py`. */

/**
 * @typedef {object} Figure
 * @property {string | null} id
 * @property {string} name
 * @property {string} card
 * @property {string | null} face
 * @property {number | null} owner
 * @property {boolean} hidden
 * @property {string[]} stats
 * @property {string[]} changes
 * @property {string[]} marks
 * @property {string[]} lines
 */

/**
 * @typedef {{name: string, marks: string[], figures: Figure[]}} Cell
 * @typedef {{name: string, grid: string, hexagonal: boolean, rows: Cell[][]}} Board
 * @typedef {{title: string, layout: string, figures: Figure[]}} Group
 * @typedef {{title: string, owner: number | null, marks: string[], groups: Group[]}} Area
 * @typedef {{action: number, text: string, piece: string | null, grid: string | null, cell: string | null}} Option
 * @typedef {{prompt: string, subject: string | null, options: Option[]}} Decision
 * @typedef {{kind: string, text: string}} Told
 */

/**
 * @typedef {object} Game
 * @property {string} turn
 * @property {number} seat
 * @property {string} mode
 * @property {string[]} sides
 * @property {string} policy
 * @property {Decision | null} decision
 * @property {{boards: Board[], areas: Area[]}} scene
 * @property {number} since How many events come before `events`.
 * @property {Told[]} events
 * @property {string} result
 * @property {boolean} canUndo
 * @property {string} savedAs
 * @property {boolean} isUnsaved
 */

export {};
