import { refused } from "../protocol/fault.ts";

export async function askCommand(_words: string[], _options: object): Promise<number> {
  throw refused("Not built yet.");
}
