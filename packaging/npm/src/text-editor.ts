// Anthropic's text editor tool.
import { type Files, filesOf, inTurn, type Store } from "./files.js";
import { mendEdit } from "./mend.js";

export interface TextEditorInput {
  command: "view" | "create" | "str_replace" | "insert";
  path: string;
  view_range?: number[];
  file_text?: string;
  old_str?: string;
  new_str?: string;
  insert_line?: number;
  insert_text?: string;
}

export interface TextEditorTool {
  type: "text_editor_20250728";
  name: "str_replace_based_edit_tool";
  parse(input: unknown): TextEditorInput;
  /** Returns what to tell the model, and rejects with it if the command failed. */
  run(input: TextEditorInput): Promise<string>;
}

/** Returns the tool for Anthropic's SDK: `toolRunner({ tools: [anthropicTextEditor(".")] })`. Make one for each conversation. */
export function anthropicTextEditor(store: Store): TextEditorTool {
  const editor = new TextEditor(filesOf(store));
  return {
    type: "text_editor_20250728",
    name: "str_replace_based_edit_tool",
    parse: (input) => input as TextEditorInput,
    run: inTurn((input) => editor.run(input)),
  };
}

/** Returns the options of the AI SDK's tool: `anthropic.tools.textEditor_20250728(aiTextEditor("."))`. */
export function aiTextEditor(store: Store): { execute(input: TextEditorInput): Promise<string> } {
  return { execute: anthropicTextEditor(store).run };
}

class TextEditor {
  /** The text of each file as the model last knew it. */
  readonly #seen = new Map<string, string>();

  constructor(private readonly files: Files) {}

  async run(input: TextEditorInput): Promise<string> {
    const path = text(input, "path");
    switch (input.command) {
      case "view":
        return this.#view(path, input.view_range);
      case "create":
        await this.#write(path, text(input, "file_text"));
        return `${path}: written`;
      case "str_replace":
        // The tool leaves new_str out to delete.
        return this.#replace(path, text(input, "old_str"), input.new_str ?? "");
      case "insert":
        return this.#insert(path, input.insert_line, input.new_str ?? text(input, "insert_text"));
      default:
        throw new Error(`${input.command} is not a command; the commands are view, create, str_replace and insert`);
    }
  }

  async #view(path: string, range: number[] | undefined): Promise<string> {
    const names = await this.files.list?.(path);
    if (names) return names.join("\n");
    const content = await this.#read(path);
    const lines = linesOf(content).map((line, i) => `${i + 1}\t${line.replace(/\r?\n$/, "")}`);
    const [first = 1, last = -1] = range ?? [];
    if (first < 1 || first > Math.max(lines.length, 1) || (last !== -1 && last < first)) {
      throw new Error(`view_range [${range}] is not within the ${lines.length} lines of ${path}`);
    }
    this.#seen.set(path, content);
    return lines.slice(first - 1, last === -1 ? undefined : last).join("\n") || `${path} is empty`;
  }

  async #replace(path: string, old_string: string, new_string: string): Promise<string> {
    const content = await this.#read(path);
    const seen = this.#seen.get(path);
    const result = await mendEdit({
      path,
      text: content,
      old_string,
      new_string,
      base: seen === content ? undefined : seen,
    });
    if (result.status === "refused" && result.code === "ambiguous") {
      // darn's own advice names parameters that this tool lacks.
      const next = "Next: Add lines to old_str and new_str that only the intended place has.";
      throw new Error(result.summary.replace(/Next: .*\n$/, next));
    }
    if (result.text === undefined) throw new Error(result.summary);
    if (result.text !== content) await this.#write(path, result.text);
    return result.summary;
  }

  async #insert(path: string, after: number | undefined, added: string): Promise<string> {
    const content = await this.#read(path);
    if ((this.#seen.get(path) ?? content) !== content) {
      throw new Error(`${path} has changed since you viewed it, so its line numbers may have too. View it again.`);
    }
    const mark = content.startsWith("\uFEFF") ? "\uFEFF" : "";
    const lines = linesOf(content);
    if (after === undefined || !Number.isInteger(after) || after < 0 || after > lines.length) {
      throw new Error(`insert_line must be from 0 to ${lines.length}`);
    }
    const ending = /\r?\n/.exec(content)?.[0] ?? "\n";
    const block = added.replace(/\r?\n$/, "").replace(/\r?\n/g, ending);
    const unended = after > 0 && !lines[after - 1]?.endsWith("\n");
    lines.splice(after, 0, unended ? ending + block : block + ending);
    await this.#write(path, mark + lines.join(""));
    return `${path}: inserted after line ${after}`;
  }

  async #read(path: string): Promise<string> {
    const content = await this.files.read(path);
    if (content === undefined) throw new Error(`${path} does not exist`);
    return content;
  }

  async #write(path: string, content: string): Promise<void> {
    await this.files.write(path, content);
    this.#seen.set(path, content);
  }
}

/** Returns the lines with their endings, and without a byte order mark. */
function linesOf(content: string): string[] {
  return content.replace(/^\uFEFF/, "").match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function text(input: TextEditorInput, field: keyof TextEditorInput): string {
  const value = input[field];
  if (typeof value !== "string") throw new Error(`${input.command} needs ${field}`);
  return value;
}
