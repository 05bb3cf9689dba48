// Orders and reports pass between the loop's process and the host as files, since a hook or a mod can hold no pipe open.
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "../../protocol/fault.ts";
import { readJsonIfSound, writeWhole } from "../../store/files.ts";
import { scratchPath } from "./binding.ts";
import type { Host, Order, Report } from "./vocabulary.ts";

export const POLL_MS = 25;

export function postOrder(host: Host, order: Order): void {
  post(scratchPath(host, "orders"), order);
}

export function takePostedOrders(host: Host): Order[] {
  return take(scratchPath(host, "orders"));
}

export function postReport(host: Host, id: string, report: Report): void {
  post(scratchPath(host, `reports-${id}`), report);
}

export function takeReports(host: Host, id: string): Report[] {
  return take(scratchPath(host, `reports-${id}`));
}

/** One whole file for each letter: an append could be cut short, or land in a file that has just been taken. */
function post(folder: string, letter: object): void {
  const order = `${Date.now()}-${process.hrtime.bigint().toString().padStart(20, "0")}`;
  writeWhole(join(folder, `${order}-${process.pid}.json`), JSON.stringify(letter));
}

function take<Letter>(folder: string): Letter[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  return names.sort().flatMap((name) => {
    const [file, claim] = [join(folder, name), join(folder, `${name}.taken`)];
    try {
      // A rename would not do: on Windows two readers can both succeed at one.
      mkdirSync(claim);
    } catch (error) {
      // Another reader has it, or the conversation has been handed back.
      if (["EEXIST", "ENOENT"].includes(errorCode(error) ?? "")) return [];
      throw error;
    }
    const letter = readJsonIfSound<Letter>(file);
    for (const path of [file, claim]) rmSync(path, { recursive: true, force: true, maxRetries: 5 });
    return letter ? [letter] : [];
  });
}
