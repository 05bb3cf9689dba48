export { type Citation, piecesOf, type Sentence, sentencesOf } from "./citations.ts";
export { figuresIn } from "./figures.ts";
export { strayQuotations } from "./quotations.ts";
export { ADDRESS, AUTHOR, strayFigures, strayReferences, withoutSourceCounts } from "./strays.ts";
export { DERIVING } from "./workings.ts";
