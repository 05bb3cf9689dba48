/** Each path in a JSON value with the types found there. All the items of a list share one path. */
export function shapeOf(value, path = "$", shape = {}) {
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  shape[path] = [...new Set([...(shape[path]?.split("|") ?? []), type])].sort().join("|");
  if (type === "array") for (const item of value) shapeOf(item, `${path}[]`, shape);
  if (type === "object") for (const [key, item] of Object.entries(value)) shapeOf(item, `${path}.${key}`, shape);
  return shape;
}

/** How `found` breaks what `pinned` promised. What it adds breaks nothing. */
export function breaches(pinned, found) {
  return Object.entries(pinned).flatMap(([path, types]) => {
    if (!found[path]) return `${path} is gone`;
    const isKept = found[path].split("|").every((type) => types.split("|").includes(type));
    return isKept ? [] : `${path} was ${types} and is ${found[path]}`;
  });
}
