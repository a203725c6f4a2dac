// Plays any game through `cardwright serve`: it draws from `view`, and chooses from `decision`.
// client.py is the same client. Run it with: node serve_client.mjs underworlds match Reavers Champions
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const skirmish = [fileURLToPath(new URL("../skirmish", import.meta.url)), "", "Embers", "Tides"];
const [source, mode, ...sides] = process.argv.length > 2 ? process.argv.slice(2) : skirmish;
const server = spawn("cardwright", ["serve", source], { stdio: ["pipe", "pipe", "inherit"] });
const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
let id = 0;

async function call(method, params) {
  server.stdin.write(JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params }) + "\n");
  const reply = JSON.parse((await replies.next()).value);
  if (reply.error) throw new Error(reply.error.message);
  return reply.result;
}

function draw({ pieces, grids, decision }) {
  for (const [name, grid] of Object.entries(grids)) {
    const at = (cell) => pieces.find((piece) => piece.grid === name && piece.cell === cell.name);
    const marks = grid.cells.map(at).map((piece) => (piece ? (piece.name ?? "?").slice(0, 2) : "."));
    for (const width of grid.rows) {
      const indent = grid.hexagonal ? "  ".repeat(Math.max(...grid.rows) - width) : "";
      console.log(indent + marks.splice(0, width).map((mark) => mark.padEnd(4)).join(""));
    }
  }
  for (const piece of pieces.filter((p) => p.name && (p.cell ?? p.zone) && !p.attached_to)) {
    const attached = pieces.filter((other) => other.attached_to === piece.id).map((other) => other.name ?? "?");
    const mark = piece.id === decision.subject ? ">" : " ";
    console.log(mark, piece.name, piece.cell ?? piece.zone, JSON.stringify(piece.current), ...attached);
  }
}

// Something that is aimed at a rival's piece if there is any, or else anything.
function choose(view, decision, luck) {
  const rivals = view.pieces.filter((piece) => ![null, decision.player].includes(piece.owner));
  const isAimedAt = (o, p) => o.piece === p.id || (p.cell && o.grid === p.grid && o.cell === p.cell);
  const aimed = decision.options.filter((option) => rivals.some((piece) => isAimedAt(option, piece)));
  const options = aimed.length ? aimed : decision.options;
  return options[luck % options.length];
}

const { state } = await call("start", { sides, mode: mode || null, seed: 1 });
let [told, luck] = [0, 1];
while (true) {
  for (const event of await call("events", { state, player: 0, since: told })) {
    console.log(event.text);
    told += 1;
  }
  const decision = await call("decision", { state });
  if (decision === null) break;
  const view = await call("view", { state, player: decision.player });
  luck = (luck * 48271) % 2147483647;
  if (decision.player === 0) {
    draw(view);
    console.log([decision.prompt, ...decision.options.map((option) => option.text)].join(" | "));
  }
  await call("apply", { state, action: choose(view, decision, luck).action });
}
await call("release", { state });
server.stdin.end();
