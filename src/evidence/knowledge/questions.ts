import { type KnowledgeLine, plainWords } from "./entries.ts";

/**
 * Tells whether one open question names both of two entries, by id or by quoting the claim. Without the index and the
 * caches, a file with many contradictions and many questions takes quadratic time.
 */
export function askedTogether(entries: KnowledgeLine[]): (one: KnowledgeLine, other: KnowledgeLine) => boolean {
  const byWord = new Map<string, string[]>();
  for (const text of new Set(entries.filter(({ tag }) => tag === "OPEN").map(({ text }) => plainWords(text)))) {
    const question = ` ${text} `;
    for (const word of new Set(text.split(" "))) byWord.get(word)?.push(question) ?? byWord.set(word, [question]);
  }
  const holding = remembered((phrase: string): Set<string> => {
    const rarest = phrase
      .split(" ")
      .map((word) => byWord.get(word) ?? [])
      .reduce((least, list) => (list.length < least.length ? list : least));
    return new Set(rarest.filter((question) => question.includes(` ${phrase} `)));
  });
  const naming = remembered(({ id, claim }: KnowledgeLine) =>
    [id, claim].flatMap((words) => (words ? [holding(plainWords(words))] : [])),
  );
  const overlap = remembered((one: Set<string>) =>
    remembered((other: Set<string>) => {
      const [few, many] = one.size < other.size ? [one, other] : [other, one];
      return [...few].some((question) => many.has(question));
    }),
  );
  return (one, other) => naming(one).some((first) => naming(other).some(overlap(first)));
}

function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}
