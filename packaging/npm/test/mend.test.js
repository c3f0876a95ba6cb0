import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { mendEdit, mendPatch } from "../lib/index.js";

test("calls made at once each get their own answer", async () => {
  const numbers = [...Array(200).keys()];
  const results = await Promise.all(
    numbers.map((n) => mendEdit({ path: "a.py", text: "x = 'é\u2028'\n", old_string: "x =", new_string: `x${n} =` })),
  );
  assert.deepEqual(
    results.map((result) => result.text),
    numbers.map((n) => `x${n} = 'é\u2028'\n`),
  );
});

test("a refusal and a bad request are results", async () => {
  const refused = await mendPatch({ files: {}, patch: "*** Begin Patch\n*** Update File: a\n-a\n+b\n*** End Patch" });
  assert.deepEqual([refused.status, refused.code, refused.files], ["refused", "not_found", undefined]);
  assert.equal((await mendEdit({ path: "a.txt" })).code, "malformed");
});

test("a program that cannot start is an error, the next call starts anew, and Node.js ends by itself", () => {
  const script = `
    import { mendEdit } from ${JSON.stringify(import.meta.resolve("../lib/index.js"))};
    const edit = { path: "a", text: "a", old_string: "a", new_string: "b" };
    const binary = process.env.DARN_BINARY;
    process.env.DARN_BINARY += "-missing";
    await mendEdit(edit).catch((error) => console.log(error.message));
    process.env.DARN_BINARY = binary;
    console.log((await mendEdit(edit)).text);`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", script], { timeout: 60_000 });
  assert.match(String(printed), /^darn mend could not start: .*ENOENT\nb\n$/);
});
