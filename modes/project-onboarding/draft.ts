import { list, nonEmptyList, optionalText, pageWords, text, z } from "cs-scientist/mode";

const NOTICE =
  "A model wrote this guide from the project's files. Code checked where each listed command comes from and that each listed path exists. It ran none of the commands.";

const HEADINGS = {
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

export const WORDS = pageWords(NOTICE, HEADINGS, ["stale"]);

const source = () => optionalText().describe("The file that has it word for word, unless the brief lists it");

const Step = z.object({
  run: text("One command"),
  purpose: text(),
  source: source(),
  folder: optionalText().describe("Where to run it, if not at the top"),
});
const Place = z.object({ path: text(), about: text() });

export const Draft = z.object({
  title: text(),
  summary: text("What the project does, for whom, and how its parts fit"),
  setup: list(Step),
  settings: list(z.object({ name: text("An environment variable"), about: text(), source: source() })),
  everyday: list(Step),
  map: nonEmptyList(Place),
  reading: nonEmptyList(Place),
  conventions: list(z.object({ text: text(), path: text("The file that shows it") })),
  first_task: optionalText(),
  gaps: list(text("What a newcomer needs and the repository does not say")),
  ...WORDS.fields,
});

export type Draft = z.infer<typeof Draft>;
export type Step = z.infer<typeof Step>;
