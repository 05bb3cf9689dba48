import { type Ask, type Choose, oneLine, visible } from "cs-scientist/mode";
import { quotaOf, shortfalls, tally } from "./quota.ts";
import { type Ctx, evidenceOf, isLight, retrievedOf, type State } from "./state.ts";

const MOST_LISTED = 20;

export const count: Choose<State, "enough" | "short" | "empty" | "light"> = {
  route(ctx) {
    if (isLight(ctx)) return "light";
    if (evidenceOf(ctx).length === 0) return "empty";
    const unmet = shortfalls(ctx).join(", ");
    if (unmet && !ctx.state.shortfallAsked) return "short";
    return [{ caveats: { quota: unmet ? `waiver: ${unmet}` : null } }, "enough"];
  },
};

export const short = question("Too few sources were found.", {});
export const empty = question("No quote was found in any source.", { empty: true });
export const barren = question("No finding is verified or primary.", { barren: true });

export const supply: Ask<State> = {
  id: "SOURCES",
  prompt: "prompts/supply.md",
  blocked: "The session waits for more sources.",
  private: true,
  after(answer) {
    const lines = answer.split(/[\r\n]+/).map((line) => line.trim().replace(/^(["'])(.*)\1$/, "$2"));
    return { readSources: lines.filter(Boolean), state: { searchFor: "supplied" } };
  },
};

function question(blocked: string, about: { empty?: true; barren?: true }): Ask<State> {
  return {
    id: "SHORTFALL",
    prompt: "prompts/shortfall.md",
    data: (ctx) => ({ ...about, have: tally(ctx), need: quotaOf(ctx), missing: missing(ctx) }),
    options: about.empty ? ["supply", "stop"] : ["supply", "waive", "stop"],
    blocked,
    after: (choice) => [
      { state: { shortfallAsked: true } },
      about.barren && choice === "waive" && { caveats: { barren: "waiver: no verified or primary finding" } },
    ],
  };
}

function missing(ctx: Ctx): string[] {
  const { dropped, notFound, lost } = retrievedOf(ctx);
  const failed = ctx.failedSources();
  const unquoted = dropped.filter(({ source }) => !failed.some(({ location }) => location === source));
  const lines = [
    ...failed.map(({ location, reason }) => `${location}: ${reason}`),
    ...unquoted.map(({ source, reason }) => `A claim from ${source}: ${reason}`),
    ...lost.map(({ branch, reason }) => `The search for "${branch}" was lost (${reason})`),
    ...notFound,
  ];
  return [...new Set(lines)].slice(0, MOST_LISTED).map((line) => visible(oneLine(line, 300)));
}
