// A derived figure is written with its working, as in "1.5 (= 120 / 80)", so that code can redo it and a reader can see it.
import { type Figure, figuresIn, isAmong } from "./figures.ts";

const WORKING = /[(（]\s*=((?:[^()（）]|\((?:[^()]|\([^()]*\))*\)){1,200})[)）]/g;
const OPERATOR = /([-+*/()])/;
/** For a remainder, a percentage or another unit. */
const CONSTANTS = [1, 60, 100, 1000, 1024];

export const DERIVING =
  "To give a figure that you worked out from recorded ones, put the working after it: 1.5 (= 120 / 80)";

/** The figures of `text` that neither are `known` nor follow from known ones by the working beside them. */
export function unfoundedFigures(text: string, known: Figure[]): string[] {
  const unknown = (figures: Figure[]): string[] =>
    figures.filter((figure) => !isAmong(figure, known)).map(({ written }) => written);
  const found: string[] = [];
  let end = 0;
  for (const { 0: whole, 1: working = "", index } of text.matchAll(WORKING)) {
    const figures = figuresIn(text.slice(end, index));
    const result = figures.pop();
    found.push(...unknown(figures));
    // With no arithmetic in it, it only says that two figures are the same.
    if (!result || figuresIn(working).length < 2) found.push(...unknown([result ?? [], figuresIn(working)].flat()));
    else if (!follows(result, working, known)) found.push(`${result.written} ${whole}`);
    end = index + whole.length;
  }
  return [...found, ...unknown(figuresIn(text.slice(end)))];
}

function follows(result: Figure, working: string, known: Figure[]): boolean {
  const tokens = working
    .replace(/[×·]|\bx\b/g, "*")
    .replace(/÷/g, "/")
    .replace(/[−–]/g, "-")
    .split(OPERATOR)
    .filter((token) => token.trim())
    .map((token) => (OPERATOR.test(token) ? token : figuresIn(token)));
  const operands = tokens.filter((token) => typeof token !== "string");
  const recorded = operands.flat().filter((figure) => isAmong(figure, known));
  // A mean divides by the number of its terms.
  const isFree = ({ readings }: Figure): boolean =>
    readings.some(({ value }) => CONSTANTS.includes(value) || (value === recorded.length && working.includes("+")));
  if (recorded.length === 0 || operands.some((figures) => figures.length !== 1)) return false;
  if (!operands.flat().every((figure) => recorded.includes(figure) || isFree(figure))) return false;
  // 1,500 is read in the English way throughout, and then in the Spanish.
  return [0, -1].some((way) => {
    const value = evaluate(
      tokens.map((token) => (typeof token === "string" ? token : token[0]?.readings.at(way)?.value)),
    );
    const values = (result.percent ? [value, value * 100] : [value]).filter(Number.isFinite);
    return isAmong(result, [{ written: "", percent: true, readings: values.map((value) => ({ value, decimals: 0 })) }]);
  });
}

/** NaN for what is no arithmetic. */
function evaluate(tokens: (string | number | undefined)[]): number {
  const take = (operator: string): boolean => tokens[0] === operator && Boolean(tokens.shift());
  const factor = (): number => {
    if (take("-")) return -factor();
    if (!take("(")) return Number(tokens.shift());
    const inner = sum();
    return take(")") ? inner : Number.NaN;
  };
  const product = (left = factor()): number =>
    take("*") ? product(left * factor()) : take("/") ? product(left / factor()) : left;
  const sum = (left = product()): number =>
    take("+") ? sum(left + product()) : take("-") ? sum(left - product()) : left;
  const value = sum();
  return tokens.length === 0 ? value : Number.NaN;
}
