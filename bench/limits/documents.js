import { createCipheriv } from "node:crypto";
import { makePdf } from "../../test/support/pdf.js";
import { filled, SENTENCE, SHAPES } from "./shapes.js";

/** Each document ends with this, so that finding it shows that all was read. */
export const LAST_WORDS = "Fugacity measures the tendency of a substance to escape.";

const PAGE_BYTES = 50 * 1024;

export const textOf = (shape) => (bytes) => filled(bytes, SHAPES[shape], "", `\n${LAST_WORDS}\n`);
export const htmlOf = (unit) => (bytes) => filled(bytes, unit, "<!doctype html><body>", `<p>${LAST_WORDS}`);

/** An illustrated book: each page has 45 lines of text and a picture that does not compress. */
export function book(bytes) {
  const noise = createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(PAGE_BYTES));
  // With no E in it, nothing reads as the picture's end.
  const picture = `BI /W ${PAGE_BYTES} /H 1 /CS /G /BPC 8 ID ${noise.toString("latin1").replaceAll("E", "F")} EI`;
  const page = { operators: `${picture}\nBT /F1 9 Tf 11 TL 30 760 Td ${`(${SENTENCE}) Tj T* `.repeat(45)} ET` };
  const pdf = makePdf([...Array(Math.floor(bytes / (PAGE_BYTES + 1024))).fill(page), LAST_WORDS]);
  return Buffer.concat([pdf, Buffer.alloc(bytes - pdf.length, "\n")]);
}
