import { serveMessages } from "./messages.mjs";
import { require } from "./protocol.mjs";

const { LibSQLStore } = require("@mastra/libsql");

await serveMessages(
  "@mastra/memory",
  ({ store }) => new LibSQLStore({ id: "storage", url: `file:${store}/mastra.db` }),
);
