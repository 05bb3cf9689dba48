// A derived figure is written with its working, as in "1.5 (= 120 / 80)", so that code can redo it and a reader can see it.
import { evaluate, type Token } from "./arithmetic.ts";
import { type Figure, figuresIn, isAmong } from "./figures.ts";

const WORKING = /[(（]\s*=((?:[^()（）]|\((?:[^()]|\([^()]*\))*\)){1,200})[)）]/g;
const OPERATOR = /([-+*/()])/;
/** For a percentage or another unit of time, size or number. */
const FACTORS = [1, 7, 8, 12, 24, 52, 60, 100, 365, 1000, 1024, 3600, 86_400, 1e6, 1e9];
/** As from seconds to days. With more, some product of them comes near any figure. */
const MOST_FACTORS = 3;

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
  if (operands.some((figures) => figures.length !== 1)) return false;
  const is = ({ readings }: Figure, values: number[]): boolean => readings.some(({ value }) => values.includes(value));
  // Most texts say "one" somewhere, and enough ones add up to anything.
  const ones = operands.flat().filter((figure) => is(figure, [1]));
  const recorded = operands
    .flat()
    .filter((figure) => isAmong(figure, known) && !(ones.length > 1 && ones.includes(figure)));
  const constants = operands.flat().filter((figure) => !recorded.includes(figure));
  // A mean divides by the number of its terms.
  const isCount = (figure: Figure): boolean =>
    is(figure, [recorded.length]) &&
    working.includes("+") &&
    tokens.some((token, at) => token[0] === figure && tokens[at - 1] === "/");
  if (recorded.length === 0 || constants.filter((figure) => !ones.includes(figure)).length > MOST_FACTORS) return false;
  if (!constants.every((figure) => is(figure, FACTORS) || isCount(figure))) return false;
  // 1,500 is read in the English way throughout, and then in the Spanish.
  return [0, -1].some((way) => {
    const value = evaluate(
      tokens.flatMap<Token>((token) =>
        typeof token === "string"
          ? token
          : token.map((figure) => ({
              value: figure.readings.at(way)?.value ?? Number.NaN,
              recorded: recorded.includes(figure),
            })),
      ),
    );
    const values = (result.percent ? [value, value * 100] : [value]).filter(Number.isFinite);
    return isAmong(result, [{ written: "", percent: true, readings: values.map((value) => ({ value, decimals: 0 })) }]);
  });
}
