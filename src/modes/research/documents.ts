import { kept } from "../../engine/memory.ts";
import { findSource, sourcesOf, sourceText } from "../../engine/sources.ts";
import { workShown } from "../../evidence/standing.ts";
import type { Ref } from "../../protocol/action.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { fenced, oneLine } from "../../protocol/text.ts";
import { type Evidence, evidenceOf, type Finding, type ResearchScene, stored } from "./memory.ts";

const MOST_INLINE = 1500;
const MOST_SOURCES_INLINE = 10;
const TITLE_CHARACTERS = 60;

export const SOURCE_INDEX = "sources.md";

/** The question as a worker gets it: a long one by its path. */
export function requestText(scene: ResearchScene): string {
  const ref = kept(scene, "request");
  const text = scene.read(ref);
  return scene.world.render("research/request", {
    text: text.length > MOST_INLINE ? null : fenced(text),
    path: scene.pathOf(ref),
  });
}

export function scopeText(scene: ResearchScene): string {
  return scene.world.render("research/scope-text", stored(scene, "scope"));
}

export function questionOf(scene: ResearchScene): string {
  return stored(scene, "scope").question;
}

export function domain(scene: ResearchScene): string {
  return `Research on: ${oneLine(questionOf(scene), 200)}`;
}

/** A stored text for a worker: itself when short, else its path. */
export function inlineOrPath(scene: ResearchScene, ref: Ref): string {
  const text = scene.read(ref);
  return scene.world.render("research/inline", {
    text: text.length > MOST_INLINE ? null : text,
    path: scene.pathOf(ref),
  });
}

/** The newest come first, since those are what the user has just supplied. */
export function givenText(scene: ResearchScene): string {
  const given = sourceLines(scene).filter((source) => source.given);
  return scene.world.render("research/given", {
    sources: given.slice(-MOST_SOURCES_INLINE).reverse(),
    more: Math.max(0, given.length - MOST_SOURCES_INLINE),
    index: sessionPath(scene.state.id, SOURCE_INDEX),
  });
}

export function sourceIndex(scene: ResearchScene): string {
  return scene.world.render("research/sources", { sources: sourceLines(scene) });
}

export function evidenceText(scene: ResearchScene): string {
  return scene.world.render("research/evidence", { evidence: evidenceOf(scene).map((each) => shown(scene, each)) });
}

export function findingsText(scene: ResearchScene, findings: Finding[]): string {
  const lines = findings.map((finding) => ({ ...finding, claim: oneLine(finding.claim) }));
  return scene.world.render("research/findings", { findings: lines });
}

export function findingsShown(scene: ResearchScene, findings: Finding[]): string {
  const evidence = evidenceOf(scene);
  // `verify` shows findings again as their critic got them, and a session with no `doubted` showed it no works.
  const counted = (scene.memory.doubted === undefined ? [] : findings).flatMap(({ tag, sources, primary_source }) =>
    tag === "VERIFIED" ? sources : (primary_source ?? []),
  );
  return scene.world.render("research/findings-shown", {
    question: questionOf(scene),
    findings: findings.map((finding) => ({
      ...finding,
      claim: oneLine(finding.claim),
      quotes: evidence.filter(({ id }) => finding.support.includes(id)).map((each) => shown(scene, each)),
    })),
    counting: scene.world.render("research/independence", {}),
    works: sourcesOf(scene)
      .filter(({ id }) => counted.includes(id))
      .map((source) => workShown({ ...source, text: sourceText(scene, source) })),
  });
}

export function hypothesisText(scene: ResearchScene): string {
  return scene.world.render("research/hypothesis-text", stored(scene, "proposal"));
}

function sourceLines(scene: ResearchScene) {
  return sourcesOf(scene).map(({ id, title, location, text, given }) => ({
    id,
    given,
    title: oneLine(title, TITLE_CHARACTERS),
    location: oneLine(location),
    path: scene.pathOf(text),
  }));
}

/** A source's words go on one line in quotation marks, so that they cannot pass for part of the prompt. */
function shown(scene: ResearchScene, evidence: Evidence): object {
  const source = findSource(scene, evidence.source);
  return {
    ...evidence,
    claim: oneLine(evidence.claim),
    quote: JSON.stringify(oneLine(evidence.quote)),
    context: JSON.stringify(oneLine(evidence.context)),
    credits: evidence.credits?.map((credit) => JSON.stringify(credit)).join(", "),
    title: oneLine(source?.title ?? "", TITLE_CHARACTERS),
    location: oneLine(source?.location ?? "", 200),
    abstractOnly: source?.abstractOnly,
  };
}
