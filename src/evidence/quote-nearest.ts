/** Below this share of the quote, a passage is more likely to mislead than to help. */
const LEAST_SHARED = 0.3;

/** The stretch of `text` that shares the most runs of characters with `quote`, found in one pass. Both are folded. */
export function closestStretch(text: string, quote: string): { start: number; end: number } | null {
  const size = quote.length < 30 ? 3 : 5;
  const runs = quote.length - size + 1;
  if (runs < 1) return null;
  const wanted = new Map<number, number>();
  for (let at = 0; at < runs; at++) {
    const run = runAt(quote, at, size);
    wanted.set(run, (wanted.get(run) ?? 0) + 1);
  }

  // Wider than the quote, which may have dropped words.
  const width = Math.ceil(runs * 1.25);
  const missing = new Map(wanted);
  let [shared, most, last] = [0, 0, 0];
  for (let at = 0; at + size <= text.length; at++) {
    if (at >= width) {
      const leaving = runAt(text, at - width, size);
      const count = missing.get(leaving);
      if (count !== undefined) missing.set(leaving, count + 1);
      if (count !== undefined && count >= 0) shared--;
    }
    const entering = runAt(text, at, size);
    const count = missing.get(entering);
    if (count === undefined) continue;
    missing.set(entering, count - 1);
    if (count > 0 && ++shared > most) [most, last] = [shared, at];
  }
  if (most < runs * LEAST_SHARED) return null;

  let start = Math.max(0, last - width + 1);
  while (!wanted.has(runAt(text, start, size))) start++;
  return { start, end: last + size };
}

/** A hash, blind to the case of ASCII letters. */
function runAt(text: string, at: number, size: number): number {
  let hash = 0;
  for (let next = at; next < at + size; next++) hash = Math.imul(hash ^ (text.charCodeAt(next) | 0x20), 0x01000193);
  return hash >> 1;
}
