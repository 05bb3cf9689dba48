import { EXIT } from "../protocol/fault.ts";
import { probeAs } from "../runtime/probe.ts";
import { whileInterruptible } from "./interruption.ts";
import { placeOf, type SessionOptions } from "./options.ts";
import { print, printable } from "./output.ts";

export function probeCommand(path: string, options: SessionOptions): Promise<number> {
  const place = placeOf(options);
  return whileInterruptible(async (signal) => {
    const report = await probeAs(place, path, signal).catch((error) => {
      if (!signal.aborted) throw error;
      return "";
    });
    if (signal.aborted) return signal.reason;
    print(options, { session: place.id, report }, printable(report));
    return EXIT.done;
  });
}
