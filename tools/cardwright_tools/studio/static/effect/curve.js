/** Draws a win rate against a number. */

import { svg } from "../shell/dom.js";

/** @typedef {{value: number, win_rate: number | null, interval: number[], change: string}} Point */

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [520, 300, 48, 16, 12, 32];
const MOST_LABELS = 14;

/** @param {Point[]} points */
export function curve(points) {
  const ends = points.flatMap((point) => point.interval);
  const low = Math.floor(Math.min(0.45, ...ends) * 10);
  const high = Math.ceil(Math.max(0.55, ...ends) * 10);
  const [first, last] = [points[0].value, points[points.length - 1].value];
  const x = (/** @type {number} */ value) =>
    LEFT + 12 + ((value - first) / (last - first || 1)) * (WIDTH - LEFT - RIGHT - 24);
  const y = (/** @type {number} */ rate) =>
    HEIGHT - BOTTOM - ((rate * 10 - low) / (high - low)) * (HEIGHT - TOP - BOTTOM);
  const rules = Array.from({ length: high - low + 1 }, (_, n) => (low + n) / 10).flatMap((rate) => [
    svg("line", {
      class: rate === 0.5 ? "even" : "rule",
      x1: LEFT,
      x2: WIDTH - RIGHT,
      y1: y(rate),
      y2: y(rate),
    }),
    svg("text", { x: LEFT - 8, y: y(rate) + 4, "text-anchor": "end" }, `${Math.round(rate * 100)}%`),
  ]);
  const labels = points
    .filter((_, n) => n % Math.ceil(points.length / MOST_LABELS) === 0)
    .map(({ value }) => svg("text", { x: x(value), y: HEIGHT - 10, "text-anchor": "middle" }, String(value)));
  const edge = (/** @type {number} */ end) =>
    points.map((point) => `${x(point.value)},${y(point.interval[end])}`);
  const dots = points.flatMap(({ value, win_rate }) => (win_rate === null ? [] : [[x(value), y(win_rate)]]));
  return svg(
    "svg",
    {
      class: "curve",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "The win rate at each value",
    },
    rules,
    labels,
    svg("polygon", { points: [...edge(0), ...edge(1).reverse()].join(" ") }),
    svg("polyline", { points: dots.join(" ") }),
    dots.map(([cx, cy]) => svg("circle", { cx, cy, r: 4 })),
  );
}
