// A context is a thread, and each record is one checkpoint of it.
import { require, serve, versionOf } from "../mastra/protocol.mjs";

const PACKAGE = "@langchain/langgraph-checkpoint-postgres";
const { emptyCheckpoint } = require("@langchain/langgraph-checkpoint");
const { PostgresSaver } = require(PACKAGE);

let saver;
const thread = (context) => ({ configurable: { thread_id: context, checkpoint_ns: "" } });
// A checkpoint whose blob is gone comes back with no value in that channel.
function items(saved) {
  const text = saved?.checkpoint.channel_values.note;
  return text === undefined ? [] : [{ text, labels: saved.metadata }];
}

await serve({
  async open() {
    saver = PostgresSaver.fromConnString(process.env.DATABASE_URL);
    await saver.setup();
    return { version: versionOf(PACKAGE), read_paths: ["read_latest"] };
  },
  async write({ context, text }) {
    const latest = await saver.getTuple(thread(context));
    const metadata = { source: "input", step: latest ? latest.metadata.step + 1 : 0 };
    // The saver keeps a channel's value only if it is given a new version, as a graph gives it.
    const versions = { note: saver.getNextVersion(latest?.checkpoint.channel_versions.note) };
    const channels = { channel_values: { note: text }, channel_versions: versions };
    const checkpoint = { ...emptyCheckpoint(), ...channels };
    await saver.put(latest?.config ?? thread(context), checkpoint, metadata, versions);
  },
  read: async ({ context }) =>
    (await Array.fromAsync(saver.list(thread(context)))).flatMap(items).reverse(),
  // What a graph resumes from.
  read_latest: ({ context }) => saver.getTuple(thread(context)).then(items),
  erase: ({ context }) => saver.deleteThread(context),
  close: () => saver.end(),
});
