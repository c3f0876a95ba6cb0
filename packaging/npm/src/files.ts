import * as fs from "node:fs/promises";
import * as paths from "node:path";

type MaybePromise<T> = T | Promise<T>;

/** Where an adapter keeps files, such as a sandbox. The paths are the model's: check them. */
export interface Files {
  /** Returns undefined if there is no such file. */
  read(path: string): MaybePromise<string | undefined>;
  write(path: string, text: string): MaybePromise<unknown>;
  remove(path: string): MaybePromise<unknown>;
  /** Returns the names in a folder, or undefined if the path is none. */
  list?(path: string): MaybePromise<string[] | undefined>;
}

/** A folder on disk, texts by their paths, or storage of your own. */
export type Store = string | Map<string, string> | Files;

export function filesOf(store: Store): Files {
  if (typeof store === "string") return inFolder(paths.resolve(store));
  return store instanceof Map ? inMap(store) : store;
}

function inMap(texts: Map<string, string>): Files {
  return {
    read: (path) => texts.get(path),
    write: (path, text) => texts.set(path, text),
    remove: (path) => texts.delete(path),
    list(path) {
      const prefix = path === "." ? "" : path.replace(/\/?$/, "/");
      const names = [...texts.keys()].filter((name) => name.startsWith(prefix));
      return names.length > 0 ? names.map((name) => name.slice(prefix.length)) : undefined;
    },
  };
}

function inFolder(root: string): Files {
  async function inside(path: string): Promise<string> {
    const real = await realPath(paths.resolve(root, path));
    const below = paths.relative(await fs.realpath(root), real);
    const parts = below.toLowerCase().split(paths.sep);
    if (parts[0] === ".." || paths.isAbsolute(below)) throw new Error(`${path} is outside ${root}`);
    if (parts.includes(".git")) throw new Error(`${path} belongs to git`);
    return real;
  }
  return {
    async read(path) {
      const bytes = await fs.readFile(await inside(path)).catch(unless("ENOENT"));
      try {
        return bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
      } catch (cause) {
        throw new Error(`${path} is not UTF-8 text`, { cause });
      }
    },
    async write(path, text) {
      const real = await inside(path);
      await fs.mkdir(paths.dirname(real), { recursive: true });
      await fs.writeFile(real, text);
    },
    // A link is removed itself, not what it leads to.
    remove: async (path) => fs.unlink(paths.join(await inside(paths.dirname(path)), paths.basename(path))),
    async list(path) {
      const entries = await fs.readdir(await inside(path), { withFileTypes: true }).catch(unless("ENOENT", "ENOTDIR"));
      return entries?.map((entry) => entry.name + (entry.isDirectory() ? "/" : ""));
    },
  };
}

/** Follows every link on the way to a file, which need not exist. */
async function realPath(path: string): Promise<string> {
  const real = await fs.realpath(path).catch(unless("ENOENT"));
  if (real !== undefined) return real;
  const folder = await realPath(paths.dirname(path));
  const target = await fs.readlink(path).catch(unless("ENOENT", "EINVAL"));
  return target === undefined ? paths.join(folder, paths.basename(path)) : realPath(paths.resolve(folder, target));
}

function unless(...codes: string[]): (error: NodeJS.ErrnoException) => undefined {
  return (error) => {
    if (!codes.includes(error.code ?? "")) throw error;
  };
}

/** Makes calls wait their turn. SDKs run a model's calls side by side, and one edit of a file would undo another. */
export function inTurn<Input, Output>(run: (input: Input) => Promise<Output>): (input: Input) => Promise<Output> {
  let last: Promise<unknown> = Promise.resolve();
  return (input) => {
    const result = last.then(() => run(input));
    last = result.catch(() => {});
    return result;
  };
}
