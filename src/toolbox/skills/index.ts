import { badInput } from "../../protocol/fault.ts";
import type { Skill } from "./skill.ts";

const LOADERS = new Map<string, () => Promise<Skill>>([
  ["deep-research", async () => (await import("./deep-research.ts")).deepResearch],
  ["parallel-research", async () => (await import("./parallel-research.ts")).parallelResearch],
  ["paper-outline", async () => (await import("./paper-outline.ts")).paperOutline],
  ["notebooklm", async () => (await import("./notebooklm.ts")).notebooklm],
  ["writing-plans", async () => (await import("./writing-plans.ts")).writingPlans],
  ["project-onboarding", async () => (await import("./project-onboarding.ts")).projectOnboarding],
  ["lesson-plan", async () => (await import("./lesson-plan.ts")).lessonPlan],
]);

export const CHECKED_SKILLS = [...LOADERS.keys()];

export function loadSkill(name: string): Promise<Skill> {
  const load = LOADERS.get(name);
  if (!load) throw badInput(`There is no checked skill "${name}". Use one of: ${CHECKED_SKILLS.join(", ")}`);
  return load();
}
