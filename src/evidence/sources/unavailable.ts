import { EXIT, Fault } from "../../protocol/fault.ts";
import { howToRaise } from "../../protocol/settings.ts";
import { oneLine } from "../../protocol/text.ts";

export class SourceUnavailable extends Fault {
  readonly location: string;
  readonly reason: string;

  constructor(location: string, reason: string) {
    // A reason may repeat a server's words, which must not reach a terminal or a report as several lines.
    const line = oneLine(reason, 500);
    super(`Cannot use ${oneLine(location, 300)} as a source: ${line}`, EXIT.badInput);
    this.location = location;
    this.reason = line;
  }
}

/** A reason alone, from code that does not know the location. `takeSnapshot` makes it a SourceUnavailable. */
export class Unreadable extends Error {}

export function tooLarge(maxBytes: number): Unreadable {
  const size = maxBytes % 2 ** 20 === 0 ? `${maxBytes / 2 ** 20} MiB` : `${maxBytes} bytes`;
  return new Unreadable(`it is larger than ${size}. Give a part of it, or ${howToRaise("source_bytes")}.`);
}
