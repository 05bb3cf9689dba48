// Reads knowledge_base.md as the runtime writes it, and as people do.
export interface KnowledgeLine {
  /** Where the entry starts, from 1. */
  line: number;
  id: string | null;
  /** Upper case and English; null if the entry has none. */
  tag: string | null;
  /** What follows the colon in the tag. */
  detail: string;
  /** All that follows the tag. */
  text: string;
  /** The text up to its first field. */
  claim: string;
  source: string;
  /** Words in its support that may be ids. */
  evidence: string[];
  /** Those that can be nothing else, because Evidence holds only ids. */
  listedEvidence: string[];
  /** Tags named in its support, as in "Evidence: [SYNTHESIS] above". */
  citedTags: string[];
  contradicts: string[];
  /** The tag that its heading promises. */
  sectionTag: string | null;
}

export const TAGS =
  "FACT VERIFIED HYPOTHESIS SYNTHESIS REFUTED OPINION OPEN DECISION LIMITATION SUPERSEDED CORE ADVANCED APPLIED PREREQUISITE MISCONCEPTION LESSON".split(
    " ",
  );

const SPELLINGS: [RegExp, string][] = [
  [/^(?:dato|hecho)$/, "FACT"],
  [/^verificad[oa]$/, "VERIFIED"],
  [/^hipotesis$/, "HYPOTHESIS"],
  [/^sintesis$/, "SYNTHESIS"],
  [/^refutad[oa]$/, "REFUTED"],
  [/^(?:open question|question|pregunta|pregunta abierta|contradiction|contradiccion)$/, "OPEN"],
  [/^limitacion$/, "LIMITATION"],
];

/** A list under any other heading, such as Sources, needs no tags. */
const HEADINGS: [RegExp, string][] = [
  [/\b(?:questions?|preguntas?|contradictions?|contradicciones)\b/, "OPEN"],
  [/\b(?:limitations?|limitaciones)\b/, "LIMITATION"],
  // "Not verified" heads claims, and promises nothing about them.
  [
    /^(?=.*\b(?:no|not|non|never|nunca|partly|partially|parcialmente|casi)\b).*\b(?:verified|refuted|(?:verific|refut)ad[oa]s?)\b/,
    "FACT",
  ],
  [/^(?:\d+ )?(?:verified|(?:\w+ )?verificad[oa]s?)(?: \w+)?$/, "VERIFIED"],
  [/^(?:\d+ )?(?:refuted|(?:\w+ )?refutad[oa]s?)(?: \w+)?$/, "REFUTED"],
  [/\b(?:facts|findings|claims|hypotheses|synthesis|hechos|datos|hallazgos|hipotesis|sintesis)\b/, "FACT"],
];

const BULLET = /^(\s*)(?:[-*+•–—·]|\d+[.)])(?:\s+|(?=\[))(?:\[[ xX]\]\s+)?/;
const TAG = /^[*_`]*\[\s*([\p{L} _*]{2,30})(?::((?:[^[\]]|\[[^[\]]*\])*))?\](?!\([^\s)#./]*[#./][^\s)]*\))[*_`]*:?\s*/u;
const CITED_TAG = /\[(\p{L}+)[:\]]/gu;
const ID_COMMENT = /<!--\s*id:\s*((?:(?!<!--)\S){1,200}?)\s*-->\s*$/i;
const ID = /^\p{L}[\p{L}\d]*(?:-\p{L}*\d+|\d)$/u;
const WORD = /[\p{L}\d]+(?:-[\p{L}\d]+)*/gu;
const BETWEEN_WORDS = /[^\p{L}\p{M}\p{N}<>=+]+/gu;
/** Normalising takes quadratic time in a run of combining marks, and no writing has one this long. */
const EXCESS_MARKS = /(\p{M}{30})\p{M}+/gu;
const FIELD =
  /(?:[—–|(]|\s--?|[.;,](?=\s))\s*[*_]*(sources?|fuentes?|evidence|evidencia|contradicts|contradice|refuted if)[*_]*\s*:[*_]*/i;

export function readKnowledgeFile(content: string): KnowledgeLine[] {
  const items: { line: number; text: string; sectionTag: string | null; indent: number }[] = [];
  let sectionTag: string | null = null;
  let open = false;
  for (const [at, raw] of proseLines(content).entries()) {
    const heading = /^#{1,6}\s+(.*)/.exec(raw);
    if (heading) sectionTag = HEADINGS.find(([words]) => words.test(plainWords(heading[1] ?? "")))?.[1] ?? null;
    const bullet = BULLET.exec(raw);
    const text = raw.slice(bullet?.[0].length ?? 0).trim();
    const indent = raw.length - raw.trimStart().length;
    const tag = TAG.exec(text)?.[1];
    const last = items.at(-1);
    if (heading || !text || /^[-*_= ]+$/.test(text)) open = false;
    else if (tag && (bullet || TAGS.includes(tagOf(tag)))) {
      items.push({ line: at + 1, text, sectionTag, indent });
      open = true;
    } else if (open && last && (!bullet || indent > last.indent)) {
      last.text += `${bullet || FIELD.exec(`|${text}`)?.index === 0 ? " |" : ""} ${text}`;
    } else {
      open = Boolean(bullet && sectionTag) && !/^(?:none|none yet|ninguna?|ninguno|n a)$/.test(plainWords(text));
      if (open) items.push({ line: at + 1, text, sectionTag, indent });
    }
  }
  return items.map(({ line, text, sectionTag }) => entryOf(line, text, sectionTag));
}

/** Lower case, with no accents and no punctuation but comparisons. */
export function plainWords(text: string): string {
  const lower = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replace(/&lt;/g, "<");
  return lower.replace(BETWEEN_WORDS, " ").trim();
}

/** Code blocks and comments become blank, so that lines keep their numbers. */
function proseLines(content: string): string[] {
  let closer: string | null = null;
  return content
    .replace(/^\ufeff/, "")
    .replace(/\p{Cc}\[[\d;]*m/gu, "")
    .replace(EXCESS_MARKS, "$1")
    .normalize("NFC")
    .split(/\r\n?|\n/)
    .map((line) => {
      if (closer) {
        if (line.includes(closer)) closer = null;
        return "";
      }
      const comment = /^\s*<!--(?!\s*id:)/i.test(line);
      closer = /^\s*(```|~~~)[^`]*$/.exec(line)?.[1] ?? (comment && !line.includes("-->") ? "-->" : null);
      return closer || comment ? "" : line;
    });
}

function tagOf(written: string): string {
  const words = plainWords(written);
  return SPELLINGS.find(([spelling]) => spelling.test(words))?.[1] ?? words.toUpperCase();
}

function entryOf(line: number, item: string, sectionTag: string | null): KnowledgeLine {
  const [head = "", written, inTag = ""] = TAG.exec(item) ?? [];
  const tag = written ? tagOf(written) : sectionTag === "OPEN" || sectionTag === "LIMITATION" ? sectionTag : null;
  const text = item.slice(head.length).replace(ID_COMMENT, "").trim();
  const detail = inTag.trim();
  const label = /^[*_]*([A-Z]{1,3}-?\d+)[*_]*[:.)][*_]*\s+/.exec(text);
  const ownId = !["FACT", "VERIFIED", "REFUTED"].includes(tag ?? "") && isId(detail) ? detail : null;
  const commentId = ID_COMMENT.exec(item)?.[1];
  // The runtime's other entries are free text, in which "Evidence:" is just a word.
  const free = commentId && !["FACT", "VERIFIED", "HYPOTHESIS", "SYNTHESIS", "REFUTED"].includes(tag ?? "");
  const [claim = "", ...parts] = free ? [text] : text.slice(commentId ? 0 : (label?.[0].length ?? 0)).split(FIELD);
  const field = (name: RegExp): string =>
    parts
      .filter((_, at) => at % 2 === 1 && name.test(parts[at - 1] ?? ""))
      .join(" ")
      .trim();
  const source = field(/^(?:source|fuente)/i) || (/https?:\/\/\S+/.exec(text)?.[0] ?? "");
  const evidence = wordsOf(field(/^eviden/i));
  // In the runtime's lines, a test or a paper with "H1" in its name is not that entry: only a bare list of ids is.
  const bareIds = [detail, source].filter((part) => part !== commentId && wordsOf(part).every(isId));
  const support = commentId ? [...bareIds, field(/^eviden/i)] : [ownId ? "" : detail, source, field(/^eviden/i)];
  return {
    line,
    id: commentId ?? ownId ?? label?.[1] ?? null,
    tag,
    detail,
    text,
    claim: claim.trim(),
    source,
    evidence: wordsOf(support.join(" ").replace(/https?:\/\/\S+/g, "")).filter(isId),
    listedEvidence: evidence.every((word) => /^[A-Z]{1,2}\d{1,3}$/.test(word)) ? evidence : [],
    citedTags: support
      .flatMap((part) => [tagOf(part), ...[...part.matchAll(CITED_TAG)].map(([, name = ""]) => tagOf(name))])
      .filter((name) => TAGS.includes(name)),
    contradicts: wordsOf(field(/^contradic/i)).filter(isId),
    sectionTag,
  };
}

function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

function isId(word: string): boolean {
  return ID.test(word);
}
