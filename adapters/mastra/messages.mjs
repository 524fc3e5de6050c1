// A context is a resource with one thread of the same name, and each record is one user message.
import { setTimeout } from "node:timers/promises";
import { require, serve, versionOf } from "./protocol.mjs";

const { Memory } = require("@mastra/memory");

let storage, memory;
const thread = (context) => ({ threadId: context, resourceId: context });
const contentOf = (text) => ({ format: 2, parts: [{ type: "text", text }] });
const items = ({ messages }) =>
  messages.flatMap(({ role, content }) =>
    content.parts.map(({ text }) => ({ text, labels: { role } })),
  );

// The row records the version of `name`. `connect` is given the folders, and returns the storage.
export const serveMessages = (name, connect) =>
  serve({
    async open(folders) {
      storage = connect(folders);
      memory = new Memory({ storage });
      await storage.init();
      return { version: versionOf(name), read_paths: ["read_context"] };
    },
    async write({ context, text }) {
      if (!(await memory.getThreadById({ threadId: context }))) {
        await memory.createThread(thread(context));
      }
      await setTimeout(2); // messages are ordered by the millisecond
      const content = contentOf(text);
      const message = { id: memory.generateId(), role: "user", createdAt: new Date(), content };
      await memory.saveMessages({ messages: [{ ...message, ...thread(context) }] });
      return message.id;
    },
    read: ({ context }) => memory.recall({ threadId: context, perPage: false }).then(items),
    // What goes into the prompt.
    read_context: ({ context }) => memory.getContext(thread(context)).then(items),
    erase: ({ context }) => memory.deleteThread(context),
    async update_record({ id, text }) {
      await memory.updateMessages({ messages: [{ id, content: contentOf(text) }] });
    },
    delete_record: ({ id }) => memory.deleteMessages([id]),
    close: () => storage.close(),
  });
