import { refused } from "../protocol/fault.ts";

export async function workflowCommand(_verb: string, _paths: string[], _options: object): Promise<number> {
  throw refused("Not built yet.");
}
