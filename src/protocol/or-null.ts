/** Null if the work throws: for what may be missing, closed or damaged, where the reason makes no difference. */
export function orNull<T>(work: () => T): T | null {
  try {
    return work();
  } catch {
    return null;
  }
}

/** Null if the text is not JSON. */
export function parseJson<T>(text: string): T | null {
  return orNull(() => JSON.parse(text.replace(/^\uFEFF/, "")));
}
