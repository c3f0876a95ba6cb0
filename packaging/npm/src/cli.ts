#!/usr/bin/env node
// Runs the program in place of this process, as far as Node.js can.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { binaryPath } from "./binary.js";

function fail(error: unknown): void {
  console.error(`darn: ${error instanceof Error ? error.message : error}`);
  process.exit(3); // darn's own status for a failure of the system
}

try {
  const child = spawn(binaryPath(), process.argv.slice(2), { stdio: "inherit" });
  // A terminal sends SIGINT to the child too, and darn takes a second signal as an order not to clean up.
  process.on("SIGINT", () => process.stdin.isTTY || child.kill("SIGINT"));
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  child.on("error", fail);
  child.on("exit", (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
} catch (error) {
  fail(error);
}
