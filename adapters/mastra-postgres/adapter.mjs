import { serveMessages } from "../mastra/messages.mjs";
import { require } from "../mastra/protocol.mjs";

const { PostgresStore } = require("@mastra/pg");

await serveMessages(
  "@mastra/pg",
  () => new PostgresStore({ id: "storage", connectionString: process.env.DATABASE_URL }),
);
