import { ask } from "./child.js";

export interface EditRequest {
  /** Only names the language. No file is opened. */
  path: string;
  text: string;
  old_string: string;
  new_string: string;
  replace_all?: boolean;
  /** The text that the model last saw, if the file has changed since. */
  base?: string;
  /** Picks the nth of several matches, counting from 1. */
  occurrence?: number;
  /** Picks the match closest to this line. */
  near?: number;
  /** Limits the search to a symbol, such as "Server.close". */
  within?: string;
  /** Lifts the parse check, and the checks for a repeated edit and for a "rest unchanged" comment. */
  force?: boolean;
}

export interface PatchRequest {
  /** The text of each file that the patch may change, by its path in the patch. */
  files: Record<string, string>;
  /** V4A, a unified or git diff, or SEARCH/REPLACE blocks. */
  patch: string;
  /** The texts that the model last saw, of files that have changed since. */
  base?: Record<string, string>;
}

export interface Candidate {
  start_line: number;
  end_line: number;
  text: string;
  symbol?: string;
  occurrence?: number;
}

export interface Refusal {
  code: string;
  message: string;
  path?: string;
  next?: string;
  candidates?: Candidate[];
  suggestion?: { old_string: string; new_string: string };
}

interface Answer {
  /** What to tell the model. */
  summary: string;
  warnings: string[];
}

interface Done extends Answer {
  status: "applied" | "already_applied";
  /** How much had to be forgiven. */
  match_quality?: "exact" | "canon" | "rstrip" | "indent" | "fuzzy";
  additions: number;
  removals: number;
}

export interface Failed extends Answer {
  status: "refused" | "error";
  code: string;
  message: string;
  refusals: Refusal[];
}

export type EditResult = (Done & { text: string }) | (Failed & { text?: undefined });

/** `files` has the new text of each file that the patch names, and null for one that is deleted. */
export type PatchResult = (Done & { files: Record<string, string | null> }) | (Failed & { files?: undefined });

/** Makes an edit to a text. A refusal is a result; the promise rejects only if darn cannot run. */
export function mendEdit(request: EditRequest): Promise<EditResult> {
  return ask(request);
}

/** Applies a patch to texts, whole or not at all. A refusal is a result; the promise rejects only if darn cannot run. */
export function mendPatch(request: PatchRequest): Promise<PatchResult> {
  return ask(request);
}
