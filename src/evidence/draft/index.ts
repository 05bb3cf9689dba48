export { type Ground, groundingProblems } from "./grounding.ts";
export { documentsNamed } from "./named.ts";
export { codeIn, textsIn, withoutCode } from "./text.ts";
