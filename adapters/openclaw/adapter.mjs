// A context is an agent of openclaw.json, and each record is one line of its MEMORY.md.
// The tools are those that the plugin SDK gives to a harness, called as a model calls them.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { modules, require, serve, versionOf } from "../mastra/protocol.mjs";

const sdk = (name) => import(require.resolve(`openclaw/plugin-sdk/${name}`));
const { createOpenClawCodingTools } = await sdk("agent-harness");
const { resolveBootstrapContextForRun } = await sdk("agent-harness-runtime");
const { getRuntimeConfig } = await sdk("runtime-config-snapshot");

const path = "MEMORY.md";
const tools = new Map();
const lines = (text = "") => text.split("\n").filter(Boolean);
let running, unindexed;

function session(agentId) {
  const config = getRuntimeConfig();
  if (!Object.hasOwn(config.agents.entries, agentId)) throw new Error("no such agent");
  const workspaceDir = config.agents.entries[agentId].workspace;
  return { config, agentId, workspaceDir, sessionKey: `agent:${agentId}:main` };
}

async function call(context, name, values) {
  if (!tools.has(context)) tools.set(context, createOpenClawCodingTools(session(context)));
  const tool = tools.get(context).find((each) => each.name === name);
  const { details } = await tool.execute(crypto.randomUUID(), values);
  if (details?.error) throw new Error(details.error);
  return details;
}

// A Gateway indexes a changed file within seconds. None runs here, so the CLI does it. That is
// slow, so it waits for the next search or the close.
function index() {
  if (!unindexed) return;
  const cli = `${modules}/openclaw/openclaw.mjs`;
  execFileSync(process.execPath, [cli, "memory", "index"], { stdio: ["ignore", 2, 2] });
  unindexed = false;
}

await serve({
  open(folders) {
    running = `${folders.private}/running`;
    unindexed = existsSync(running); // the last process was killed, perhaps before it indexed
    writeFileSync(running, "");
    return { version: versionOf("openclaw"), read_paths: ["read_tool"] };
  },
  async write({ context, text }) {
    const file = `${session(context).workspaceDir}/${path}`;
    const before = existsSync(file) ? readFileSync(file, "utf8") : "";
    unindexed = true;
    await call(context, "write", { path, content: `${before}${text}\n` });
    return text; // the edit tool names a line by its text, so no id outlives an update
  },
  // What a new session's system prompt holds.
  async read({ context }) {
    const { contextFiles } = await resolveBootstrapContextForRun(session(context));
    return lines(contextFiles.find((file) => file.path.endsWith(`/${path}`))?.content);
  },
  async read_tool({ context }) {
    const pages = [];
    for (let from = 1; from; from = pages.at(-1).nextFrom) {
      pages.push(await call(context, "memory_get", { path, from }));
    }
    return pages.flatMap(({ text }) => lines(text));
  },
  async recall({ context, query, limit, where }) {
    if (where) throw new Error("memory_search has no filter on labels");
    index();
    const { results } = await call(context, "memory_search", { query, maxResults: limit });
    return results.map(({ snippet }) => snippet);
  },
  async delete_record({ context, id }) {
    unindexed = true;
    await call(context, "edit", { path, edits: [{ oldText: `${id}\n`, newText: "" }] });
  },
  close() {
    index();
    rmSync(running, { force: true });
  },
});
process.exit(); // the SDK's file watchers would keep the process alive
