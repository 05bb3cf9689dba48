// Masks text on its way into the project or a prompt.
import { type Known, knownSecrets, secretFiles } from "../evidence/secrets/known.ts";
import { type MaskOptions, maskBytes, maskText, secretSpans } from "../evidence/secrets/mask.ts";
import { errorCode } from "../protocol/fault.ts";
import { readJsonIfSound, writeWhole } from "../store/files.ts";
import { projectStateFile } from "../store/user-state.ts";

export interface Masker {
  text(text: string, options?: MaskOptions): string;
  bytes(content: Uint8Array, options?: MaskOptions): Uint8Array;
  /** Masks every string in a value that JSON can hold. */
  json<T>(value: T, options?: MaskOptions): T;
  /** The names of the user's own secrets that the text holds. */
  namesIn(text: string): string[];
}

const FILE_LIST = "secret-files.json";

/** Reads the secrets once, when first used. Of the folders it searches only the root, and else goes by the last search. */
export function maskerFor(root: string): Masker {
  let read: Known | undefined;
  const known = (): Known =>
    (read ??= knownSecrets(root, [
      ...new Set([...secretFiles(root, 1), ...(readJsonIfSound<string[]>(projectStateFile(root, FILE_LIST)) ?? [])]),
    ]));
  const text: Masker["text"] = (given, options) => maskText(given, known(), options);
  return {
    text,
    bytes: (content, options) => maskBytes(content, known(), options),
    json(value, options) {
      const json = JSON.stringify(value ?? null);
      if (secretSpans(json, known()).length === 0) return value;
      return JSON.parse(json, (_key, each) => (typeof each === "string" ? text(each, options) : each));
    },
    namesIn: (given) => [...new Set(secretSpans(given, known(), { shapes: false }).map(({ name }) => name))],
  };
}

/** Searches the whole project for secret files, which takes too long for every command. */
export function noteSecretFiles(root: string): void {
  const [files, list] = [secretFiles(root), projectStateFile(root, FILE_LIST)];
  try {
    if (files.join() !== (readJsonIfSound<string[]>(list) ?? []).join()) writeWhole(list, JSON.stringify(files));
  } catch (error) {
    // A skill may run in a host's sandbox, which can write only the project.
    if (!["EROFS", "EACCES", "EPERM"].includes(errorCode(error) ?? "")) throw error;
  }
}
