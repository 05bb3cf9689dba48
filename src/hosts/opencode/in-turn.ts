let latest: Promise<unknown> = Promise.resolve();

/** The rules share one process here, and a session's lock tells holders apart by process: so one event at a time. */
export function inTurn<T>(task: () => Promise<T>): Promise<T> {
  const done = latest.then(task);
  latest = done.catch(() => {});
  return done;
}
