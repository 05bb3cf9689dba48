const WORDS = ["next", "skip", "stop"] as const;

/** Only an answer that is the word alone steers: "stop the clock first" is an answer. */
export function wordOf(answer: string): (typeof WORDS)[number] | undefined {
  const bare = answer.toLowerCase().replace(/^[\s`"'*]+|[\s`"'*.!]+$/g, "");
  return WORDS.find((word) => word === bare);
}

/** The step's `stop` route leads back to its question, which then waits for whoever resumes. */
export function stop(where: string): [{ pause: string }, "stop"] {
  return [{ pause: `you stopped ${where}, and your place is kept` }, "stop"];
}
