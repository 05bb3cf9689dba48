export const EXIT = { done: 0, refused: 1, badInput: 2, waiting: 3 } as const;

/** An error meant for the user or an agent: its message names the cause and the next step. */
export class Fault extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode: number) {
    super(message);
    this.name = "Fault";
    this.exitCode = exitCode;
  }
}

export function refused(message: string): Fault {
  return new Fault(message, EXIT.refused);
}

export function badInput(message: string): Fault {
  return new Fault(message, EXIT.badInput);
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | null)?.code;
}

export const DISK_FULL = "The disk is full. Free some space and try again; nothing accepted is lost.";

export function isDiskFull(error: unknown): boolean {
  return errorCode(error) === "ENOSPC" || errorCode(error) === "EDQUOT";
}
