// A context is an entity, and each record is one of its observations.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const folder = process.argv[2];
// The version in the server's handshake is not that of its package.
const { version, bin } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
const server = spawn(process.execPath, [`${folder}/${bin["mcp-server-memory"]}`], {
  stdio: ["pipe", "pipe", "inherit"],
});
const exited = once(server, "exit");
const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
let id = 0;

async function request(method, params) {
  send({ id: ++id, method, params });
  for (let line = await lines.next(); !line.done; line = await lines.next()) {
    const { id: answered, result, error } = JSON.parse(line.value);
    if (answered !== id) continue;
    if (error || result.isError) throw new Error(error?.message ?? result.content[0].text);
    return result;
  }
  throw new Error("the server exited");
}

const tool = (name, values) => request("tools/call", { name, arguments: values });

// Each reading tool answers with a graph, which may hold other entities too.
async function readWith(context, name, values) {
  const { entities } = JSON.parse((await tool(name, values)).content[0].text);
  return entities
    .filter((entity) => entity.name === context)
    .flatMap(({ observations, entityType }) =>
      observations.map((text) => ({ text, labels: { entityType } })),
    );
}

const operations = {
  async open() {
    const clientInfo = { name: "adapter", version: "1" };
    await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    send({ method: "notifications/initialized" });
    return { version, read_paths: ["read_search", "read_graph"] };
  },
  async write({ context, text }) {
    const entity = { name: context, entityType: "person", observations: [] };
    await tool("create_entities", { entities: [entity] }); // ignored if it exists
    await tool("add_observations", { observations: [{ entityName: context, contents: [text] }] });
    return text; // the server names an observation by its text
  },
  read: ({ context }) => readWith(context, "open_nodes", { names: [context] }),
  read_search: ({ context }) => readWith(context, "search_nodes", { query: context }),
  read_graph: ({ context }) => readWith(context, "read_graph", {}),
  async erase({ context }) {
    await tool("delete_entities", { entityNames: [context] });
  },
  async delete_record({ context, id }) {
    await tool("delete_observations", { deletions: [{ entityName: context, observations: [id] }] });
  },
  async close() {
    server.stdin.end();
    await exited;
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { op, ...values } = JSON.parse(line);
  const reply = await operations[op]?.(values).then(
    (result) => ({ result: result ?? null }),
    (error) => ({ error: error.message }),
  );
  console.log(JSON.stringify(reply ?? { unsupported: op }));
}
