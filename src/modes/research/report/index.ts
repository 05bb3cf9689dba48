export { referencesBib } from "./bibtex.ts";
export { citableList } from "./citable.ts";
export type { Claim, Experiment, Findings, ReportSource } from "./findings.ts";
export { claimEntry, inert, knowledgeEntries } from "./knowledge.ts";
export { attributionProblems, claimFigureProblems, figureProblems, reportProblems, sourceCount } from "./problems.ts";
export { reportText } from "./render.ts";
export { Report } from "./result.ts";
