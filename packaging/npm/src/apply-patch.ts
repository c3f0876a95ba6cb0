// OpenAI's apply_patch tool.
import { type Files, filesOf, inTurn, type Store } from "./files.js";
import { mendPatch } from "./mend.js";

export type PatchOperation =
  | { type: "create_file"; path: string; diff: string }
  | { type: "update_file"; path: string; diff: string; moveTo?: string }
  | { type: "delete_file"; path: string };

export interface PatchOutcome {
  status: "completed" | "failed";
  output: string;
}

type Apply = (operation: PatchOperation) => Promise<PatchOutcome>;

/** Returns an `Editor` for the OpenAI Agents SDK: `applyPatchTool({ editor: openaiEditor(".") })`. */
export function openaiEditor(store: Store): { createFile: Apply; updateFile: Apply; deleteFile: Apply } {
  const files = filesOf(store);
  const apply: Apply = inTurn((operation) =>
    perform(files, operation).catch((error) => ({ status: "failed" as const, output: String(error) })),
  );
  return { createFile: apply, updateFile: apply, deleteFile: apply };
}

/** Returns the options of the AI SDK's tool: `openai.tools.applyPatch(aiApplyPatch("."))`. */
export function aiApplyPatch(store: Store): { execute(input: { operation: PatchOperation }): Promise<PatchOutcome> } {
  const { updateFile: apply } = openaiEditor(store);
  return { execute: ({ operation }) => apply(operation) };
}

async function perform(files: Files, operation: PatchOperation): Promise<PatchOutcome> {
  const named = [operation.path];
  if (operation.type === "update_file" && operation.moveTo) named.push(operation.moveTo);
  const texts = new Map<string, string>();
  for (const path of named) {
    const text = await files.read(path);
    if (text !== undefined) texts.set(path, text);
  }
  const result = await mendPatch({ files: Object.fromEntries(texts), patch: envelope(operation) });
  if (!result.files) return { status: "failed", output: result.summary };

  // The SDK asks for approval of the operation's paths, so its diff must not bring in others.
  const changed = Object.entries(result.files).filter(([path, text]) => text !== (texts.get(path) ?? null));
  const other = changed.find(([path]) => !named.includes(path));
  if (other) return { status: "failed", output: `The diff also names ${other[0]}. Send one call for each file.` };
  // A moved file is written before it is removed.
  for (const [path, text] of changed) if (text !== null) await files.write(path, text);
  for (const [path, text] of changed) if (text === null) await files.remove(path);
  return { status: "completed", output: result.summary };
}

function envelope(operation: PatchOperation): string {
  const header = { create_file: "Add", update_file: "Update", delete_file: "Delete" }[operation.type];
  const lines = ["*** Begin Patch", `*** ${header} File: ${operation.path}`];
  if (operation.type === "update_file" && operation.moveTo) lines.push(`*** Move to: ${operation.moveTo}`);
  if (operation.type !== "delete_file" && operation.diff) lines.push(operation.diff.replace(/\r?\n$/, ""));
  return [...lines, "*** End Patch\n"].join("\n");
}
