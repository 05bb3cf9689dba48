import { setImmediate } from "node:timers/promises";
import { getDocumentProxy } from "unpdf";
import type { Reading, SnapshotOptions } from "./document.ts";
import { layOut } from "./layout.ts";
import { pdfMetadata } from "./pdf-metadata.ts";
import { tooLarge, Unreadable } from "./unavailable.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type PdfOptions = Pick<SnapshotOptions, "maxBytes" | "onProgress">;

// Fonts and images are cached for the whole document unless they are let go.
const PAGES_PER_CLEANUP = 50;

export async function readPdf(bytes: Uint8Array, options: PdfOptions): Promise<Reading> {
  let pdf: Pdf | undefined;
  process.on("unhandledRejection", ignoreReadAhead);
  try {
    // At any other verbosity pdf.js writes warnings to stdout.
    pdf = await getDocumentProxy(bytes, { verbosity: 0, useSystemFonts: false });
    const pages = await readPages(pdf, options);
    checkLegible(pages);
    return {
      ...pdfMetadata(await pdf.getMetadata().catch(() => null), pages[0] ?? ""),
      abstractOnly: false,
      pages: pages.length,
      text: pages.map((text, index) => `[[page ${index + 1}]]\n${text}${text && "\n"}`).join(""),
    };
  } catch (error) {
    if (error instanceof Unreadable) throw error;
    const { name, message } = error as Error;
    if (name === "PasswordException")
      throw new Unreadable("the PDF is encrypted. Save a copy without the password and give that.");
    throw new Unreadable(`the PDF is damaged (${String(message).replace(/\.$/, "")}). Get a new copy.`);
  } finally {
    await pdf?.destroy();
    await setImmediate();
    process.off("unhandledRejection", ignoreReadAhead);
  }
}

/** pdf.js reads pages ahead without awaiting them, so a damaged one would end the process before it is reported. */
function ignoreReadAhead(error: unknown): void {
  if (!/^(?:FormatError|\w+Exception)$/.test(String((error as Error | null)?.name))) throw error;
}

async function readPages(pdf: Pdf, { maxBytes, onProgress }: PdfOptions): Promise<string[]> {
  const pages: string[] = [];
  let size = 0;
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const { items } = await page.getTextContent();
    const text = layOut(joinItems(items.filter((item: object) => "str" in item)));
    size += Buffer.byteLength(text);
    if (size > maxBytes) throw tooLarge(maxBytes);
    pages.push(text);
    page.cleanup();
    if (number % PAGES_PER_CLEANUP === 0) await pdf.cleanup();
    onProgress?.(number, pdf.numPages);
  }
  return pages;
}

interface Item {
  str: string;
  hasEOL: boolean;
  height: number;
  transform: number[];
}

function joinItems(items: Item[]): string {
  return items.map((item, index) => `${jointBefore(item, items, index)}${item.str}${item.hasEOL ? "\n" : ""}`).join("");
}

/** Without one, a raised 3 after 10 would read as 103, and a footnote's number would be part of its first word. */
function jointBefore(item: Item, items: Item[], index: number): string {
  const before = items[index - 1];
  if (!before || before.hasEOL || !/\d$/.test(before.str)) return "";
  if (/^[-−+\d]/.test(item.str) && isRaised(item, before)) return "^";
  const opensLine = items[index - 2]?.hasEOL ?? true;
  return opensLine && /^\S/.test(item.str) && isRaised(before, item) ? " " : "";
}

function isRaised(item: Item, beside: Item): boolean {
  const rise = (item.transform[5] ?? 0) - (beside.transform[5] ?? 0);
  return item.height < beside.height * 0.9 && rise > beside.height * 0.15;
}

function checkLegible(pages: string[]): void {
  // A scan may still carry page numbers and the scanner's stamp.
  if (
    !pages.some((text) =>
      /\p{L}/u.test(text.replace(/^(?:(?:scanned|digitized) (?:by|with) .{1,40}|page \d+(?: of \d+)?)$/gim, "")),
    )
  )
    throw new Unreadable("the PDF has no text: it is probably scanned. Run OCR on it and give the result.");
}
