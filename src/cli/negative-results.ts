import { refused } from "../protocol/fault.ts";

export async function negativeResultsCommand(_options: object): Promise<number> {
  throw refused("Not built yet.");
}
