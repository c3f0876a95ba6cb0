// Each adapter in its SDK's own agent loop.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { Agent, applyDiff, applyPatchTool, OpenAIProvider, Runner, setTracingDisabled } from "@openai/agents";
import { generateText, stepCountIs } from "ai";
import { aiApplyPatch, aiTextEditor, anthropicTextEditor, openaiEditor } from "../lib/index.js";
import { anthropicModel, openaiModel } from "./model.js";

setTracingDisabled(true);
globalThis.AI_SDK_LOG_WARNINGS = false;

const before = `class Jobs:
    def start(self, job):
        log(job)
        self.queue.append(job)

    def stop(self, job):
        log(job)
        self.queue.remove(job)
`;
const after = before.replace("remove(job)\n", "remove(job)\n        job.cancel()\n");

// The model has lost the class's indentation, and then quotes a line that stands twice.
const shallow = "@@\n def stop(self, job):\n     log(job)\n     self.queue.remove(job)\n+    job.cancel()\n";
const twin = "@@\n-        log(job)\n+        trace(job)\n";

test("the OpenAI SDK alone writes both diffs wrongly", () => {
  assert.match(applyDiff(before, shallow), /remove\(job\)\n {4}job\.cancel/);
  assert.match(applyDiff(before, twin), /start\(self, job\):\n {8}trace/);
});

const patchLoops = {
  "OpenAI Agents SDK": ({ baseURL, apiKey }, files) => {
    const agent = new Agent({ name: "a", model: "scripted", tools: [applyPatchTool({ editor: openaiEditor(files) })] });
    return new Runner({ modelProvider: new OpenAIProvider({ baseURL, apiKey }) }).run(agent, "go");
  },
  "AI SDK": ({ baseURL, apiKey }, files) => {
    const openai = createOpenAI({ baseURL, apiKey });
    const tools = { apply_patch: openai.tools.applyPatch(aiApplyPatch(files)) };
    return generateText({ model: openai("scripted"), tools, prompt: "go", stopWhen: stepCountIs(9) });
  },
};

for (const [name, loop] of Object.entries(patchLoops)) {
  test(`apply_patch in the ${name}`, async (t) => {
    const files = new Map(Object.entries({ "jobs.py": before, "old.txt": "old\n" }));
    const model = await openaiModel(
      t,
      [{ type: "update_file", path: "jobs.py", diff: shallow }],
      [{ type: "update_file", path: "jobs.py", diff: twin }],
      [
        { type: "create_file", path: "new.txt", diff: "+new\n" },
        { type: "delete_file", path: "old.txt" },
      ],
    );
    await loop(model, files);
    assert.deepEqual(Object.fromEntries(files), { "jobs.py": after, "new.txt": "new\n" });
    const told = model.requests.at(-1).input.filter((item) => item.type === "apply_patch_call_output");
    assert.deepEqual(
      told.map((item) => item.status),
      ["completed", "failed", "completed", "completed"],
    );
    assert.match(told[1].output, /^ambiguous/);
  });
}

const editorLoops = {
  "Anthropic SDK": ({ baseURL, apiKey }, files) =>
    new Anthropic({ baseURL, apiKey }).beta.messages.toolRunner({
      model: "scripted",
      max_tokens: 100,
      messages: [{ role: "user", content: "go" }],
      tools: [anthropicTextEditor(files)],
    }),
  "AI SDK": ({ baseURL, apiKey }, files) => {
    const anthropic = createAnthropic({ baseURL, apiKey });
    const tools = { str_replace_based_edit_tool: anthropic.tools.textEditor_20250728(aiTextEditor(files)) };
    return generateText({ model: anthropic("scripted"), tools, prompt: "go", stopWhen: stepCountIs(9) });
  },
};

for (const [name, loop] of Object.entries(editorLoops)) {
  test(`the text editor in the ${name}`, async (t) => {
    const old_str = "def stop(self, job):\n    log(job)\n    self.queue.remove(job)";
    assert.ok(!before.includes(old_str), "an exact editor would not find it");
    const files = new Map([["/repo/jobs.py", before]]);
    const path = "/repo/jobs.py";
    const model = await anthropicModel(
      t,
      [{ command: "view", path, view_range: [6, 7] }],
      [
        { command: "str_replace", path, old_str, new_str: `${old_str}\n    job.cancel()` },
        { command: "insert", path, insert_line: 0, insert_text: "import os\n" },
      ],
      [{ command: "str_replace", path, old_str: "log(job)", new_str: "trace(job)" }],
    );
    await loop(model, files);
    assert.equal(files.get(path), `import os\n${after}`);
    assert.equal(model.requests[0].tools[0].type, "text_editor_20250728");
    const told = model.requests.slice(1).flatMap((request) => request.messages.at(-1).content);
    assert.equal(told[0].content, "6\t    def stop(self, job):\n7\t        log(job)");
    assert.deepEqual(
      told.map((block) => block.is_error ?? false),
      [false, false, false, true],
    );
    assert.match(told[3].content, /ambiguous/);
    assert.doesNotMatch(told[3].content, /replace_all/, "the tool has no such parameter");
  });
}
