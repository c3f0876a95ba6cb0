import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { anthropicTextEditor, openaiEditor } from "../lib/index.js";

function project(t) {
  const outer = fs.mkdtempSync(join(tmpdir(), "darn-"));
  t.after(() => fs.rmSync(outer, { recursive: true }));
  fs.mkdirSync(join(outer, "root"));
  return join(outer, "root");
}

test("a folder keeps the model inside it", async (t) => {
  const root = project(t);
  fs.symlinkSync("..", join(root, "up"));
  fs.symlinkSync("../missing", join(root, "dangling"));
  const { run } = anthropicTextEditor(root);
  for (const path of ["../a", join(root, "../a"), "up/a", "dangling", ".git/config"]) {
    await assert.rejects(run({ command: "create", path, file_text: "" }), /outside|belongs to git/, path);
  }
  assert.deepEqual(fs.readdirSync(join(root, "..")), ["root"]);
  await run({ command: "create", path: "src/a.txt", file_text: "a\n" });
  assert.equal(await run({ command: "view", path: join(root, "src") }), "a.txt");
});

test("a file keeps its byte order mark and line endings, or is left alone", async (t) => {
  const root = project(t);
  fs.writeFileSync(join(root, "a.txt"), "\uFEFFone\r\ntwo");
  fs.writeFileSync(join(root, "latin.txt"), "caf\xe9 one\n", "latin1");
  const { run } = anthropicTextEditor(root);
  await run({ command: "str_replace", path: "a.txt", old_str: "one\ntwo", new_str: "one\n2" });
  await run({ command: "insert", path: "a.txt", insert_line: 2, insert_text: "three\n" });
  await run({ command: "insert", path: "a.txt", insert_line: 0, insert_text: "a\nb" });
  assert.equal(fs.readFileSync(join(root, "a.txt"), "utf8"), "\uFEFFa\r\nb\r\none\r\n2\r\nthree");
  await assert.rejects(run({ command: "str_replace", path: "latin.txt", old_str: "one", new_str: "1" }), /not UTF-8/);
});

test("a line number is not trusted after another program's change", async () => {
  const files = new Map([["a.txt", "a\n"]]);
  const { run } = anthropicTextEditor(files);
  await run({ command: "view", path: "a.txt" });
  files.set("a.txt", "first\na\n");
  await assert.rejects(run({ command: "insert", path: "a.txt", insert_line: 1, insert_text: "b" }), /View it again/);
});

test("an operation moves its file, and touches no other", async (t) => {
  const root = project(t);
  fs.writeFileSync(join(root, "a.txt"), "a\n");
  const { updateFile } = openaiEditor(root);
  const two = await updateFile({ type: "update_file", path: "a.txt", diff: "@@\n-a\n+b\n*** Add File: c.txt\n+c\n" });
  assert.match(two.output, /also names c\.txt/);
  const moved = await updateFile({ type: "update_file", path: "a.txt", diff: "@@\n-a\n+b\n", moveTo: "./b.txt" });
  assert.equal(moved.status, "completed", moved.output);
  assert.deepEqual(fs.readdirSync(root), ["b.txt"]);
  assert.equal(fs.readFileSync(join(root, "b.txt"), "utf8"), "b\n");
});
