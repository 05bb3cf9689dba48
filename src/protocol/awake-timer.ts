const TICK_MS = 1000;

export interface AwakeTimer {
  /** While held, no time passes for it. */
  hold(held: boolean): void;
  clear(): void;
}

/**
 * A timeout that leaves out the time that the machine sleeps or the process is stopped. It counts ticks and reads no
 * clock, since an interval that is hours late still fires only once.
 */
export function awakeTimer(ms: number, expire: () => void): AwakeTimer {
  let ticks = Math.max(1, Math.ceil(ms / TICK_MS));
  let isHeld = false;
  const interval = setInterval(
    () => {
      if (isHeld || --ticks > 0) return;
      clearInterval(interval);
      expire();
    },
    ms / ticks || TICK_MS,
  );
  return {
    hold(held) {
      isHeld = held;
    },
    clear: () => clearInterval(interval),
  };
}
