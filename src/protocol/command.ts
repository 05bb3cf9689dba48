/** A throwaway copy of the project, and the one test file that is to run there. */
export interface TestCopy {
  root: string;
  path: string;
  text: string;
  seconds: number;
}

/** How a command went. */
export interface CommandRun {
  command: string;
  /** Null when a signal ended it. */
  exitCode: number | null;
  timedOut: boolean;
  /** Holds stdout and stderr together. */
  outputFile: string;
  /** Whether output past the limit was dropped. */
  cut: boolean;
  durationMs: number;
}
