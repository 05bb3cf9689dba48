export { codeIn, textsIn, withoutCode } from "./text.ts";
