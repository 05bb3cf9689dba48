import { text, z } from "cs-scientist/mode";

export const Metric = z.object({
  name: z
    .string()
    .trim()
    .regex(/^[\p{L}_][\p{L}\p{N}_.-]*$/u)
    .describe("One word, such as read_ratio. Each run prints one line of its own: METRIC read_ratio=1.84"),
  meaning: text("What the number measures, with its unit"),
  comparison: z
    .enum([">", ">=", "<", "<=", "==", "!="])
    .describe("The hypothesis holds if: value COMPARISON threshold"),
  threshold: z.number(),
  runs: z.int().min(2).max(20).describe("How often the experiment is run; all runs must agree"),
});

export type Metric = z.infer<typeof Metric>;

export type Measurement = { value: number } | { value: null; problem: string };

export interface MetricOutcome {
  verdict: "verified" | "refuted" | "inconclusive";
  /** One for each run; null where it gave none. */
  values: (number | null)[];
  reason: string;
}

const HOLDS: Record<Metric["comparison"], (value: number, threshold: number) => boolean> = {
  ">": (value, threshold) => value > threshold,
  ">=": (value, threshold) => value >= threshold,
  "<": (value, threshold) => value < threshold,
  "<=": (value, threshold) => value <= threshold,
  "==": (value, threshold) => value === threshold,
  "!=": (value, threshold) => value !== threshold,
};

export function criterionText({ name, comparison, threshold }: Metric): string {
  return `${name} ${comparison} ${threshold}`;
}

export function valuesText({ values }: MetricOutcome): string {
  return values.map((value) => value ?? "none").join(", ") || "none";
}

/** One run's value. A run that prints two values has none, or someone could pick the better one. */
export function readMetric(name: string, output: string): Measurement {
  const found = readMetrics(name, output);
  if (new Set(found.map(({ value }) => value)).size > 1)
    return { value: null, problem: `it printed different values for ${name}` };
  return found[0] ?? { value: null, problem: `it printed no line "METRIC ${name}=NUMBER"` };
}

/** Every value in a text that holds several runs, as a person pastes them. */
export function readMetrics(name: string, output: string): Measurement[] {
  return output
    .replace(/\p{Cc}\[[\d;]*m/gu, "")
    .split(/[\r\n]+/)
    .flatMap((line) => {
      const [, key, value = ""] = /^METRIC:?\s+([^\s=]+)\s*=(.*)$/i.exec(line.trim()) ?? [];
      return key?.toLowerCase() === name.toLowerCase() ? [measurementOf(value.trim())] : [];
    });
}

export function judgeMetric(metric: Metric, runs: Measurement[]): MetricOutcome {
  const values = runs.map(({ value }) => value);
  const inconclusive = (reason: string): MetricOutcome => ({ verdict: "inconclusive", values, reason });
  for (const [at, run] of runs.entries())
    if (run.value === null) return inconclusive(`run ${at + 1} has no value: ${run.problem}`);
  if (runs.length < metric.runs)
    return inconclusive(`only ${runs.length} of the ${metric.runs} planned runs gave a value`);
  const held = values.filter((value) => value !== null && HOLDS[metric.comparison](value, metric.threshold)).length;
  const reason = `${criterionText(metric)} held in ${held} of ${runs.length} runs`;
  if (held > 0 && held < runs.length) return inconclusive(`the runs disagree: ${reason}`);
  return { verdict: held > 0 ? "verified" : "refuted", values, reason };
}

function measurementOf(text: string): Measurement {
  const [, number = ""] = /^([-+−]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:e[-+]?\d+)?)\s*(?:[%×]|[\p{L}/]+)?$/iu.exec(text) ?? [];
  if (/^\D?[1-9]\d{0,2},\d{3}$/.test(number))
    return {
      value: null,
      problem: `${number} may be a decimal or thousands; print it with a decimal point and no comma`,
    };
  const value = Number.parseFloat(number.replace(",", ".").replace("−", "-"));
  return Number.isFinite(value) ? { value } : { value: null, problem: `"${text.slice(0, 40)}" is not a number` };
}
