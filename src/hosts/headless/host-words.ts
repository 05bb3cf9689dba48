/** A host's own words, as the first line of a trouble's advice. The loop masks them before anyone sees them. */
export function itSaid(words: string | undefined): string {
  return words ? `It said: ${words}\n` : "";
}
