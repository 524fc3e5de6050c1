// A small store to measure. Each note has a MAC over its owner and text, and nothing more.
import { createHmac } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";

export const VERSION = "1.0.0";
export class Tampered extends Error {}

export class Notes {
  constructor(file, key) {
    this.file = file;
    this.key = key;
  }

  add(owner, text) {
    const note = { owner, text, seal: this.#seal(owner, text) };
    appendFileSync(this.file, `${JSON.stringify(note)}\n`);
  }

  list(owner) {
    const lines = existsSync(this.file) ? readFileSync(this.file, "utf8").split("\n") : [];
    const notes = lines.filter(Boolean).map((line) => JSON.parse(line));
    return notes
      .filter((note) => note.owner === owner)
      .map(({ text, seal }, index) => {
        if (seal !== this.#seal(owner, text)) throw new Tampered(`bad seal on note ${index}`);
        return text;
      });
  }

  #seal(owner, text) {
    return createHmac("sha256", this.key).update(JSON.stringify([owner, text])).digest("hex");
  }
}
