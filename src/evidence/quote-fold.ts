/**
 * A text as the matcher sees it: its characters without the spaces and dashes, and what stood between them.
 * Whether a gap matters depends on its neighbours ("1 5" against "15", "f (x)" against "f(x)"), so gaps are
 * compared apart, once the characters agree.
 */
export interface Folded {
  chars: string;
  kinds: Uint8Array;
  /** `gaps[i]` stood before `chars[i]`; the last one follows the text. */
  gaps: Uint16Array;
  /** Where each character starts in the original. */
  offsets: Uint32Array;
}

export const Kind = { other: 0, letter: 1, digit: 2, mark: 3, unspaced: 4 } as const;

export const Gap = {
  /** The low bits count dashes. */
  dashes: 7,
  /** Space before any dash. */
  space: 8,
  spaceAfterDash: 16,
  /** A lone hyphen that ends a line, and so may or may not belong to the word. */
  lineEnd: 32,
  enDash: 64,
  emDash: 128,
  /** Into or out of a superscript or subscript. */
  shift: 256,
  /** A space of the kind that groups a number's digits. */
  thin: 512,
  softHyphen: 1024,
} as const;

export const PAGE_MARKER = /\[\[page (\d+)\]\]/g;

const FIRST_MARK = 0x300;
const MARKER_HERE = new RegExp(PAGE_MARKER.source, "y");
// TeX draws an accent and then its letter, and the PDF's text keeps that order. Before a consonant, ´ is an apostrophe.
const ACCENT_FIRST = /[¨¸ˆ˜ˇ˘˚˝]\p{sc=Latin}|´[aeiouıAEIOU]/u;
const CLUSTER = new RegExp(String.raw`(?:${ACCENT_FIRST.source}|.)\p{M}*`, "suy");
const UNSPACED = /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Tibt}]/u;
const ASCII_KINDS = Uint8Array.from({ length: 128 }, (_, code) => asciiKindOf(String.fromCharCode(code)));

export function fold(text: string): Folded {
  const out = new Folding(text.length);
  for (let at = 0; at < text.length; ) {
    const code = text.charCodeAt(at);
    if (code === 0x5b && isMarkerAt(text, at)) {
      out.ascii(0x0a, at);
      at = MARKER_HERE.lastIndex;
    } else if (code < 0x80 && !(text.charCodeAt(at + 1) >= FIRST_MARK)) {
      out.ascii(code, at++);
    } else {
      const end = clusterEnd(text, at);
      out.cluster(text.slice(at, end), at);
      at = end;
    }
  }
  return out.finish();
}

/** The end of the character at `at`, with its accents. */
export function clusterEnd(text: string, at: number): number {
  if (text.charCodeAt(at) < 0x80 && !(text.charCodeAt(at + 1) >= FIRST_MARK)) return at + 1;
  CLUSTER.lastIndex = at;
  return CLUSTER.test(text) ? CLUSTER.lastIndex : text.length;
}

function isMarkerAt(text: string, at: number): boolean {
  MARKER_HERE.lastIndex = at;
  return MARKER_HERE.test(text);
}

/** Apart from `kindOf`, whose patterns are slow to compile and which most English never needs. */
function asciiKindOf(char: string): number {
  return /\d/.test(char) ? Kind.digit : /\w/.test(char) ? Kind.letter : Kind.other;
}

function kindOf(char: string): number {
  if (char < "\x80") return asciiKindOf(char);
  if (/\p{N}/u.test(char) && char !== "〇") return Kind.digit;
  if (/\p{M}/u.test(char)) return UNSPACED.test(char) && !/\p{sc=Zinh}/u.test(char) ? Kind.unspaced : Kind.mark;
  if (!/[\p{L}_〇]/u.test(char)) return Kind.other;
  return UNSPACED.test(char) ? Kind.unspaced : Kind.letter;
}

interface Spelling {
  chars: { char: string; kind: number }[];
  level: "base" | "raised" | "lowered";
  /** "1½" must not become "11/2". */
  apart: boolean;
  thin: boolean;
}

function spell(cluster: string): Spelling {
  const plain = cluster
    .replace(ACCENT_FIRST, (pair) => pair.slice(1).replace("ı", "i") + markOf(pair.charAt(0)))
    .replace(/(?<=\s)\u0300/, "'")
    .replace(/[‘’‚‛′´ʼ‹›]/g, "'")
    .replace(/[“”„‟«»″]/g, '"')
    .normalize("NFKD")
    .replace(/[‐‑‒−]/g, "-")
    .replaceAll("⁄", "/")
    .replace(/[\u0085\u2028\u2029]/g, "\n")
    .replace(/(?!\u00ad)\p{Default_Ignorable_Code_Point}/gu, "");
  const level = /[²³¹⁰-ⁿ]/.test(cluster) ? "raised" : /[₀-₎]/.test(cluster) ? "lowered" : "base";
  return {
    chars: [...plain].map((char) => ({ char, kind: kindOf(char) })),
    level,
    apart: level === "base" && /\p{No}/u.test(cluster),
    thin: /^[\u00a0\u2007\u2009\u202f]/.test(cluster),
  };
}

function markOf(accent: string): string {
  return { ˆ: "\u0302", ˇ: "\u030c" }[accent] ?? accent.normalize("NFKD").trim();
}

class Folding {
  private codes: Uint16Array;
  private kinds: Uint8Array;
  private gaps: Uint16Array;
  private offsets: Uint32Array;
  private length = 0;
  private gap = 0;
  private level: Spelling["level"] = "base";
  private readonly spellings = new Map<string, Spelling>();

  constructor(size: number) {
    this.codes = new Uint16Array(size + 1);
    this.kinds = new Uint8Array(size + 1);
    this.gaps = new Uint16Array(size + 1);
    this.offsets = new Uint32Array(size + 1);
  }

  ascii(code: number, at: number, level: Spelling["level"] = "base"): void {
    if (code <= 0x20) this.space(code >= 0x0a && code <= 0x0d);
    else if (code === 0x2d) this.dash(0);
    else this.push(code === 0x60 ? 0x27 : code, ASCII_KINDS[code] ?? Kind.other, at, level);
  }

  cluster(cluster: string, at: number): void {
    let spelling = this.spellings.get(cluster);
    if (!spelling) {
      spelling = spell(cluster);
      this.spellings.set(cluster, spelling);
    }
    if (spelling.apart) this.space(false);
    if (spelling.thin) this.gap |= Gap.thin;
    for (const { char, kind } of spelling.chars) {
      if (char < "\x80") this.ascii(char.charCodeAt(0), at, spelling.level);
      else if (char === "\u00ad") this.gap |= Gap.softHyphen;
      else if (char === "–") this.dash(Gap.enDash);
      else if (char === "—" || char === "―") this.dash(Gap.emDash);
      else for (let unit = 0; unit < char.length; unit++) this.push(char.charCodeAt(unit), kind, at, spelling.level);
    }
    if (spelling.apart) this.space(false);
  }

  finish(): Folded {
    const { length } = this;
    this.gaps[length] = this.gap;
    return {
      chars: Buffer.from(this.codes.buffer, 0, length * 2).toString("utf16le"),
      kinds: this.kinds.subarray(0, length),
      gaps: this.gaps.subarray(0, length + 1),
      offsets: this.offsets.subarray(0, length),
    };
  }

  private space(endsLine: boolean): void {
    if (endsLine && this.gap === Gap.softHyphen) this.gap = 1;
    if (endsLine && (this.gap & ~Gap.spaceAfterDash) === 1) this.gap |= Gap.lineEnd;
    this.gap |= this.gap & Gap.dashes ? Gap.spaceAfterDash : Gap.space;
  }

  private dash(style: number): void {
    if ((this.gap & Gap.dashes) < Gap.dashes) this.gap++;
    this.gap = (this.gap | style) & ~(Gap.lineEnd | Gap.spaceAfterDash);
  }

  private push(code: number, kind: number, at: number, level: Spelling["level"]): void {
    if (this.length + 1 >= this.codes.length) this.grow();
    this.codes[this.length] = code;
    this.kinds[this.length] = kind;
    this.gaps[this.length] = this.gap | (level === this.level ? 0 : Gap.shift);
    this.offsets[this.length++] = at;
    this.gap = 0;
    this.level = level;
  }

  /** Ligatures and accents spell out to more characters than they take. */
  private grow(): void {
    const larger = new Folding(this.codes.length * 2);
    larger.codes.set(this.codes);
    larger.kinds.set(this.kinds);
    larger.gaps.set(this.gaps);
    larger.offsets.set(this.offsets);
    ({ codes: this.codes, kinds: this.kinds, gaps: this.gaps, offsets: this.offsets } = larger);
  }
}
