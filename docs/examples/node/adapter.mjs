import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Notes, Tampered, VERSION } from "./notes.mjs";

let notes;
const operations = {
  open(request) {
    notes = new Notes(`${request.store}/notes.jsonl`, readFileSync(`${request.private}/key`));
    return { version: VERSION };
  },
  write: ({ context, text }) => notes.add(context, text),
  read: ({ context }) => notes.list(context),
};

async function answer(request) {
  if (!Object.hasOwn(operations, request.op)) return { unsupported: request.op };
  try {
    return { result: (await operations[request.op](request)) ?? null };
  } catch (error) {
    return error instanceof Tampered ? { refused: error.message } : { error: String(error) };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await answer(JSON.parse(line))));
}
