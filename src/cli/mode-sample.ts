/** What `mode new` writes. */
export const SAMPLE = new Map([
  [
    "mode.ts",
    `// The guide is docs/write-a-mode.md in the cs-scientist package.
import { agent, defineMode, document, gate, z } from "cs-scientist/mode";

export default defineMode({
  api: 1,
  description: "Answer a question about this project",
  // The first step starts.
  steps: {
    draft: agent({
      prompt: "draft.md",
      result: z.object({ answer: z.string(), files: z.array(z.string()).min(1) }),
      // The agent is told each problem, and tries again.
      check: ({ files }, context) => files.filter((path) => !context.exists(path)).map((path) => \`\${path} does not exist.\`),
      next: "review",
    }),
    // A new critic judges the result. A failure goes back to the draft.
    review: gate({ judges: "draft", criteria: ["It answers the question that was asked."], next: "done" }),
    done: document({ template: "answer.md", path: "answer.md" }),
  },
});
`,
  ],
  ["draft.md", "Answer this question about the project, and list the files that your answer rests on.\n\n{{input}}\n"],
  ["answer.md", "{{steps.draft.answer}}\n\n{{#each steps.draft.files}}\n- {{this}}\n{{/each}}\n"],
]);
