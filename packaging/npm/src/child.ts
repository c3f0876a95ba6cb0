import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { binaryPath } from "./binary.js";

/** One `darn mend`, which answers in order. While it has nothing to answer, it does not keep Node.js alive. */
class Child {
  ended = false;
  readonly #process = spawn(binaryPath(), ["mend"], { stdio: ["pipe", "pipe", "inherit"], windowsHide: true });
  readonly #waiting: { resolve(line: string): void; reject(error: Error): void }[] = [];

  constructor() {
    createInterface({ input: this.#process.stdout }).on("line", (line) => {
      this.#waiting.shift()?.resolve(line);
      if (this.#waiting.length === 0) this.#hold("unref");
    });
    this.#process.on("error", (error) => this.#end(`could not start: ${error.message}`));
    this.#process.on("close", (status, signal) => this.#end(`ended with ${signal ?? `status ${status}`}`));
    this.#process.stdin.on("error", () => {}); // "close" follows, and says why
  }

  ask(line: string): Promise<string> {
    return new Promise((resolve, reject) => {
      this.#hold("ref");
      this.#waiting.push({ resolve, reject });
      this.#process.stdin.write(`${line}\n`);
    });
  }

  #hold(how: "ref" | "unref"): void {
    for (const handle of [this.#process, this.#process.stdin as Socket, this.#process.stdout as Socket]) handle[how]();
  }

  #end(why: string): void {
    this.ended = true;
    for (const { reject } of this.#waiting.splice(0)) reject(new Error(`darn mend ${why}`));
  }
}

let child: Child | undefined;

/** Sends a request to the process that all calls share, and starts one if there is none. */
export async function ask<Answer>(request: object): Promise<Answer> {
  const line = JSON.stringify(request);
  if (!child || child.ended) child = new Child();
  return JSON.parse(await child.ask(line));
}
