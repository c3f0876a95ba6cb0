export { aiApplyPatch, openaiEditor, type PatchOperation, type PatchOutcome } from "./apply-patch.js";
export { binaryPath } from "./binary.js";
export type { Files, Store } from "./files.js";
export * from "./mend.js";
export { aiTextEditor, anthropicTextEditor, type TextEditorInput, type TextEditorTool } from "./text-editor.js";
