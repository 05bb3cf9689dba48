/** The start and the end of a text, in at most `limit` characters. */
export function shortened(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = limit / 2 - 50;
  return `${text.slice(0, half)}\n[${text.length - 2 * half} characters are cut here]\n${text.slice(-half)}`;
}
