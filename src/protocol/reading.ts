/** A model's output, read: its value, or what is wrong with it in words that its author can act on. */
export type Reading<T> = { value: T } | { problems: string[] };
