import * as z from "zod/mini";
import { refused } from "../../protocol/fault.ts";
import { skill } from "./skill.ts";

const unbuilt = (): never => {
  throw refused("Not built yet.");
};

export const projectOnboarding = skill({ file: "page.md", draft: z.unknown(), brief: unbuilt, check: unbuilt });
