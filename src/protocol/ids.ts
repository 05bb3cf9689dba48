export function repeated(ids: string[]): string[] {
  return [...new Set(ids.filter((id, index) => ids.indexOf(id) !== index))];
}

export function unknownIds(what: string, ids: string[], known: { id: string }[]): string[] {
  return [...new Set(ids)]
    .filter((id) => !known.some((each) => each.id === id))
    .map((id) => `${what} names ${id}, which is not one of: ${known.map((each) => each.id).join(", ")}.`);
}
