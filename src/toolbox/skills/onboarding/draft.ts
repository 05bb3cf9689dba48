import * as z from "zod/mini";
import { described, list, maybe, some, words } from "../../../protocol/schema.ts";
import { headingsField } from "../headings.ts";
import { noticeField } from "../notice.ts";

export const HEADINGS = {
  languages: "Files by language",
  needs: "Needs",
  setup: "Set up",
  settings: "Settings",
  everyday: "Everyday commands",
  map: "Where things are",
  reading: "Read first",
  conventions: "Conventions and pitfalls",
  first_task: "A first task",
  gaps: "Ask the team",
  folder: "run in",
  defined: "defined in",
  standard: "the tool's usual command for",
  quoted: "quoted from",
  stale: "no package.json defines this script",
};

const source = () => described(maybe(), "The file that has it word for word, unless the brief lists it");

const Step = z.object({
  run: words("One command"),
  purpose: words(),
  source: source(),
  folder: described(maybe(), "Where to run it, if not at the top"),
});
const Place = z.object({ path: words(), about: words() });

export const Draft = z.object({
  title: words(),
  summary: words("What the project does, for whom, and how its parts fit"),
  setup: list(Step),
  settings: list(z.object({ name: words("An environment variable"), about: words(), source: source() })),
  everyday: list(Step),
  map: some(Place),
  reading: some(Place),
  conventions: list(z.object({ text: words(), path: words("The file that shows it") })),
  first_task: maybe(),
  gaps: list(words("What a newcomer needs and the repository does not say")),
  headings: headingsField(HEADINGS),
  notice: noticeField("project-onboarding"),
});

export type Draft = z.infer<typeof Draft>;
export type Step = z.infer<typeof Step>;
