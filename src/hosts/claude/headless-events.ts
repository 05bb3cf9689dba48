import { relative, resolve } from "node:path";
import * as z from "zod";
import type { Trouble } from "../headless/agent.ts";
import { isAboutMoneyOrLimits, itSaid } from "../headless/host-words.ts";
import { ifItFits } from "../headless/parse-line.ts";

const text = z.string().optional();
const number = z.number().optional();
const status = z.number().nullish();

const Block = z.object({ name: text, input: z.object({ file_path: text }).optional() });
const Usage = z.record(z.string(), z.object({ costUSD: z.number() }));

/** The parts of `--output-format stream-json` that matter here. */
export const Event = z.object({
  type: z.string(),
  subtype: text,
  content: ifItFits(z.string()),
  message: ifItFits(z.object({ content: z.array(Block) })),
  attempt: number,
  retry_delay_ms: number,
  error: ifItFits(z.string()),
  error_status: status,
  rate_limit_info: ifItFits(z.object({ status: text, resetsAt: number })),
  is_error: z.boolean().optional(),
  result: text,
  errors: z.array(z.string()).optional(),
  terminal_reason: text,
  api_error: ifItFits(z.string()),
  api_error_status: status,
  total_cost_usd: number,
  model_usage_since_last_result: ifItFits(Usage),
});
export type Event = z.infer<typeof Event>;

export function activityOf(event: Event, root: string): string | undefined {
  if (event.subtype === "api_retry") return `retry ${event.attempt}`;
  const tool = event.type === "assistant" ? event.message?.content.findLast(({ name }) => name) : undefined;
  if (!tool) return undefined;
  const path = tool.input?.file_path;
  return path ? `${tool.name} ${relative(root, resolve(root, path))}` : tool.name;
}

/** `total_cost_usd` covers the whole conversation, so on a resumed one it is not this call's cost. */
export function costOf(result: Event, totalBefore: number | undefined): number | undefined {
  const { model_usage_since_last_result: usage, total_cost_usd: total } = result;
  if (usage) return Object.values(usage).reduce((sum, { costUSD }) => sum + costUSD, 0);
  return total === undefined || totalBefore === undefined ? undefined : Math.max(0, total - totalBefore);
}

export function explainRetry({ error_status: status }: Event): string {
  if (status === 429) return "Claude Code is rate-limited, and is trying again.";
  return `Claude Code ${status ? `got HTTP ${status} from` : "cannot reach"} its API, and is trying again.`;
}

/**
 * The cause and the cure, from a failed result or from a retry that is not worth waiting for. A retry has only a word
 * for its error. `limit` is the last event about a subscription's limits.
 */
export function explainApiError(event: Event, limit?: Event): Trouble {
  const status = event.api_error_status ?? event.error_status;
  const trouble = (reason: string, cure: string) => ({ reason, advice: itSaid(event.result ?? event.error) + cure });
  if (event.api_error === "no_credential") {
    return trouble("Claude Code is not logged in", "Run `claude auth login`, or set ANTHROPIC_API_KEY.");
  }
  if (status === 401) {
    return trouble("Claude Code's login was refused", "Run `claude auth login`, or check ANTHROPIC_API_KEY.");
  }
  if (status === 429) return { ...trouble("Claude Code is rate-limited", ""), resetsAt: resetOf(event, limit) };
  if (status === 404)
    return trouble("Claude Code cannot use the model", "Choose another with --model or --critic-model.");
  return trouble(
    `Claude Code got ${status ? `HTTP ${status}` : "no answer"} from its API`,
    isAboutMoneyOrLimits(event.result) ? "" : "Check that `claude -p hello` works.",
  );
}

function resetOf({ retry_delay_ms: delay }: Event, limit: Event | undefined): number | undefined {
  const { status, resetsAt } = limit?.rate_limit_info ?? {};
  if (status === "rejected" && resetsAt) return resetsAt * 1000;
  return delay === undefined ? undefined : Date.now() + delay;
}
