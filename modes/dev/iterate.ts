// What follows a failed try.
import type { Ask, Choose } from "cs-scientist/mode";
import { failureData } from "./record.ts";
import type { State } from "./state.ts";
import { coding } from "./workers.ts";

export const iterate = { ...coding, title: "Not green yet: fixing what failed", prompt: "prompts/iterate.md" };

export const judge: Choose<State, "green" | "verify"> = {
  route: ({ state }) => (state.awaiting === "verify" ? "verify" : "green"),
};

export const stuck: Ask<State> = {
  id: "ITERATE",
  prompt: "questions/stuck.md",
  data: (context) => ({ ...failureData(context), tries: context.state.tries.length, awaiting: context.state.awaiting }),
  options: ["retry", "replan", "abort"],
  blocked: "The work keeps failing, and a person must decide.",
  followUp: { option: "retry", title: "Guidance from the user" },
  after: () => ({ state: { tries: [] } }),
};

export const retry: Choose<State, "tests" | "code"> = {
  route: ({ state }) => (state.awaiting === "red" ? "tests" : "code"),
};
