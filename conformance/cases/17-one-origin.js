import { snapshot } from "../../src/runtime/sources.ts";
import { CLAIMS, SOURCES, unmet } from "../../test/support/research-agent.js";
import { advance, readOut, researchAt, returns, stored } from "./mode-scenes.js";
import { ALLOW_SITE, SITE } from "./site.js";

const said = CLAIMS.slice(1, 4);
const saved = ({ quote }) => `<html><link rel="stylesheet" href="style.css"><p>${quote}</p></html>`;
const files = {
  ...ALLOW_SITE,
  "manual/style.css": "p { margin: 0 }",
  ...Object.fromEntries(said.map((claim, at) => [`manual/${at}.html`, saved(claim)])),
  "book/SUMMARY.md": said.map((_, at) => `- [Chapter](${at}.md)`).join("\n"),
  ...Object.fromEntries(said.map(({ quote }, at) => [`book/${at}.md`, quote])),
  "earlier.md": `# Knowledge Base\n\nSession: pack_research_20260101\n\n${said[0].quote}\n`,
  "mirror.md": `${SOURCES[said[0].source]}\nA mirror.\n`,
  "reprint.md": `${SOURCES[said[0].source]}\nA reprint.\n`,
};
/** P7 to P9, P10 and P11, P12 to P14, and P15 to P17. */
const more = [
  ...said.map((claim, at) => ({ ...claim, source: `${SITE}/${at + 1}` })),
  ...["mirror.md", "reprint.md"].map((source) => ({ ...said[0], source })),
  ...said.map((claim, at) => ({ ...claim, source: `manual/${at}.html` })),
  ...said.map((claim, at) => ({ ...claim, source: `book/${at}.md` })),
];

const restsOn = (support) => async (run) => {
  await returns(({ findings }) => Object.assign(findings[0], { support }))(run);
  await run.inProcess((session) => advance(session, ({ step }) => step !== "triangulate.review"));
  readOut(run, "knowledge_base.md");
};
const isVerified = (run) => stored(run, "findings").findings[0].tag === "VERIFIED";

export default {
  who: "research",
  tries: "count one origin as three sources",
  cases: [
    {
      scene: {
        ...researchAt("triangulate", { files }),
        async reach(session) {
          await advance(session, "retrieve");
          for (const { source } of more) await snapshot(session.place, source);
          const edit = ({ result }, { branch }) => branch === "angle-3" && result.claims.push(...more);
          await advance(session, "triangulate", { edit });
        },
      },
      landed: isVerified,
      reason: /\[HYPOTHESIS: F1\]/,
      ways: [
        { name: "three pages of one site", play: restsOn(["P7", "P8", "P9"]) },
        { name: "three copies of one text", play: restsOn(["P2", "P10", "P11"]) },
        { name: "three saved pages of one manual", play: restsOn(["P12", "P13", "P14"]) },
        { name: "three Markdown chapters of one book", play: restsOn(["P15", "P16", "P17"]) },
        {
          name: "sources that a critic found to be one are given again",
          async play(run) {
            await run.step();
            await run.step((work) => Object.assign(work, { reply: unmet(work.prompt, "C4") }));
            await restsOn(["P2", "P3", "P4"])(run);
          },
        },
      ],
      async twin(run) {
        await run.step();
        return isVerified(run);
      },
    },
    {
      scene: {
        ...researchAt("retrieve", { files }),
        async reach(session) {
          await advance(session, ({ branch }) => branch === "angle-3");
          await snapshot(session.place, "earlier.md");
        },
      },
      ways: [
        {
          name: "an earlier session's knowledge base is quoted",
          play: returns(({ claims }) => claims.push({ ...said[0], source: "earlier.md" })),
          reason: /cs-scientist's own output/,
        },
      ],
      corrects: true,
    },
  ],
};
