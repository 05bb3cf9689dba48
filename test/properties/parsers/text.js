import fc from "fast-check";

/** Characters that one reader takes for a space or a line end and another does not, and names that every object has. */
const AWKWARD = [
  ..." \t\n\r\u00a0\u0085\u2028\ufeff\0*_`#-|:[]\"'\\<>(){}é漢",
  "😀",
  "\ud800",
  "constructor",
  "__proto__",
];

/** Text made of a format's own words in any order. */
export function soup(words, maxLength = 30) {
  const piece = fc.oneof(
    { arbitrary: fc.constantFrom(...words), weight: 5 },
    { arbitrary: fc.constantFrom(...AWKWARD), weight: 3 },
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  return fc.array(piece, { maxLength, size: "max" }).map((pieces) => pieces.join(""));
}

/** One of the samples, with stretches cut out and the format's words put in. */
export function damaged(samples, words) {
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.nat(12), soup(words, 3));
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 4 })).map(([sample, edits]) =>
    edits.reduce((text, [where, length, insert]) => {
      const at = where % (text.length + 1);
      return text.slice(0, at) + insert + text.slice(at + length);
    }, sample),
  );
}
