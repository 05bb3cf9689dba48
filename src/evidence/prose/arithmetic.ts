// The value of a working, if it really comes from the recorded figures in it.

/** An operator, a bracket or an operand. An operand that is not `recorded` is a constant. */
export type Token = string | { value: number; recorded: boolean };

interface Term {
  /** Its value; or given a recorded figure, its value had that figure been another. */
  value(changed?: number): number;
  recorded: number[];
  /** Whether a constant was added to it. */
  shifted?: boolean;
}

/** The constants that may be added or subtracted, for a remainder or a growth. */
const WHOLES = [1, 100];
const INVALID: Term = { value: () => Number.NaN, recorded: [] };

/** NaN for what is no arithmetic, has figures that cancel each other, or adds up constants. */
export function evaluate(tokens: Token[]): number {
  const take = (operator: string): boolean => tokens[0] === operator && Boolean(tokens.shift());
  const factor = (): Term => {
    if (take("-")) return multiplied(operand({ value: -1, recorded: false }), factor(), 1);
    if (!take("(")) return operand(tokens.shift());
    const inner = sum();
    return take(")") ? inner : INVALID;
  };
  const product = (left = factor()): Term =>
    take("*") ? product(multiplied(left, factor(), 1)) : take("/") ? product(multiplied(left, factor(), -1)) : left;
  const sum = (left = product()): Term =>
    take("+") ? sum(added(left, product(), 1)) : take("-") ? sum(added(left, product(), -1)) : left;
  const whole = sum();
  return tokens.length === 0 ? whole.value() : Number.NaN;
}

function operand(token: Token | undefined): Term {
  if (typeof token !== "object") return INVALID;
  const { value, recorded } = token;
  return {
    value: (changed) => (recorded && changed === value ? value * Math.E + 1 : value),
    recorded: recorded ? [value] : [],
  };
}

function multiplied(a: Term, b: Term, power: 1 | -1): Term {
  const isScaled = a.recorded.length === 0 || b.recorded.length === 0;
  return joined(a, b, (x, y) => (power === 1 ? x * y : x / y), isScaled && (a.shifted || b.shifted));
}

function added(a: Term, b: Term, sign: 1 | -1): Term {
  const [constant, second] = [a, b].filter(({ recorded }) => recorded.length === 0);
  const shifted = a.shifted || b.shifted;
  if (constant && (second || shifted || !WHOLES.includes(constant.value()))) return INVALID;
  return joined(a, b, (x, y) => x + sign * y, shifted || Boolean(constant));
}

function joined(a: Term, b: Term, operate: (x: number, y: number) => number, shifted?: boolean): Term {
  const value = (changed?: number): number => operate(a.value(changed), b.value(changed));
  const recorded = [...new Set([...a.recorded, ...b.recorded])];
  const actual = value();
  const matters = (figure: number): boolean => Math.abs(value(figure) - actual) > Math.abs(actual) * 1e-12;
  return recorded.every(matters) ? { value, recorded, shifted } : INVALID;
}
