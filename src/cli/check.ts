import { refused } from "../protocol/fault.ts";

export async function checkCommand(_options: object): Promise<number> {
  throw refused("Not built yet.");
}
