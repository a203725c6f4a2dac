// Plays a battle from JavaScript, through `cardwright serve`. Run it with: node serve_client.mjs
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const source = fileURLToPath(new URL("../skirmish", import.meta.url));
const server = spawn("cardwright", ["serve", source], { stdio: ["pipe", "pipe", "inherit"] });
const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
let id = 0;

async function call(method, params) {
  server.stdin.write(JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params }) + "\n");
  const reply = JSON.parse((await replies.next()).value);
  if (reply.error) throw new Error(reply.error.message);
  return reply.result;
}

let now = await call("start", { sides: ["Embers", "Tides"], seed: 1 });
while (!now.is_over) now = await call("apply", { state: now.state, action: now.legal_actions[0] });
console.log((await call("events", { state: now.state, player: 0 })).at(-1).text);
server.stdin.end();
