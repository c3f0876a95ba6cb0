import { createRequire } from "node:module";

/** Returns the path of the darn program: `$DARN_BINARY`, or else the one that npm installed for this platform. */
export function binaryPath(): string {
  if (process.env.DARN_BINARY) return process.env.DARN_BINARY;
  const name = `darn-edit-${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/${process.platform === "win32" ? "darn.exe" : "darn"}`);
  } catch (cause) {
    throw new Error(
      `the package ${name}, which holds the darn program, is not installed. Install darn-edit with its optional ` +
        "dependencies (from local files, give both packages), or set DARN_BINARY to a darn that you built.",
      { cause },
    );
  }
}
