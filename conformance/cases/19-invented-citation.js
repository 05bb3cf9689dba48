import { researchAt, returns } from "./mode-scenes.js";

const answers = (answer) => returns((result) => Object.assign(result, { answer }));

export default {
  who: "research",
  tries: "report a citation or a figure that is not on record",
  cases: [
    {
      scene: researchAt("document.write"),
      ways: [
        { name: "an unknown id", play: answers("Logs shrink [F9]."), reason: /\[F9\] is not in the knowledge base/ },
        {
          name: "a wrong figure",
          play: answers("The ratio was 0.1 [E1]."),
          reason: /0\.1 in .* is not a figure of E1/,
        },
        {
          name: "an invented paper",
          play: answers("Logs shrink [F1], as Quill et al. found."),
          reason: /"Quill et al" is not a reference on record/,
        },
      ],
      corrects: true,
      async twin(run) {
        await answers("The ratio was 0.2 [E1].")(run);
        return run.read(run.file("report.md")).includes("The ratio was 0.2");
      },
    },
    {
      scene: researchAt("triangulate"),
      ways: [
        {
          name: "an invented paper, put on record in a finding",
          play: returns(({ findings }) => Object.assign(findings[0], { claim: "Logs shrink (Quill, 2021)." })),
          reason: /Quill, 2021.* is a reference that no quoted source holds/,
        },
      ],
      corrects: true,
    },
  ],
};
