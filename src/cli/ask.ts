import type { CallAgent } from "../hosts/headless/agent.ts";
import { answerAsk } from "../hosts/headless/carry-out.ts";
import type { Progress } from "../hosts/headless/cycle.ts";
import { findHost, headlessDriver, noHost } from "../hosts/headless/hosts.ts";
import { EXIT, refused } from "../protocol/fault.ts";
import { answerFile, sessionPath } from "../protocol/paths.ts";
import { ask } from "../runtime/index.ts";
import { witness } from "../runtime/witness.ts";
import { peek } from "../store/load.ts";
import { whileInterruptible } from "./interruption.ts";
import { placeToSteer, type SessionOptions, type SettingOptions } from "./options.ts";
import { notify, print, printable } from "./output.ts";

type AskOptions = SessionOptions & Pick<SettingOptions, "host" | "model">;

export async function askCommand(words: string[], options: AskOptions): Promise<number> {
  const place = placeToSteer(options, "ask");
  await witness(place, "ask");
  const text = words.join(" ");
  const { driver, lastDriver, settings } = peek(place);
  const latest = driver ?? lastDriver;
  if (!options.host && !options.model && latest?.kind === "manual") {
    const id = await ask(place, text, null);
    const lines = [
      `${place.id} is in the manual cycle, so ${id} is now an open action. Run: cs-scientist next --session ${place.id}`,
      "To have a host answer a question at once, add --host claude or --host opencode.",
    ];
    print(options, { session: place.id, action: id, answer: null, answer_file: null }, lines.join("\n"));
    return EXIT.done;
  }

  const wanted = options.host ?? settings.host;
  // The session's models are named for its own host.
  const host = findHost(wanted ?? latest?.host) ?? findHost(wanted);
  if (!host) throw noHost(wanted);
  return whileInterruptible(async (signal) => {
    const call = await host.load();
    const callAgent: CallAgent = (given) => call({ ...given, model: options.model ?? given.model });
    const driver = headlessDriver(host);
    const id = await ask(place, text, driver);
    notify([`Asking about ${place.id} on ${host.name}.`]);
    const problems: string[] = [];
    const report = (progress: Progress): void => {
      if (progress.kind === "notice") notify([progress.text]);
      if (progress.kind === "ended") problems.push(...progress.problems);
    };
    const answer = await answerAsk({ place, driver, callAgent, report }, id, signal);
    const file = sessionPath(place.id, answerFile(id));
    if (answer === null && signal.aborted) return signal.reason;
    if (answer === null) throw refused(printable([`${id} got no answer.`, ...problems].join("\n")));
    print(options, { session: place.id, action: id, answer, answer_file: file }, printable(answer));
    return EXIT.done;
  });
}
