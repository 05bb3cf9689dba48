import { relative, resolve } from "node:path";
import * as z from "zod";
import type { Trouble } from "../headless/agent.ts";
import { isAboutMoneyOrLimits, itSaid } from "../headless/host-words.ts";
import { ifItFits } from "../headless/parse-line.ts";
import { isSpentCredit, usageLimitIn } from "../usage-limit.ts";

const text = ifItFits(z.string());
const number = ifItFits(z.number());

export interface HostError {
  name?: string;
  message?: string;
  status?: number;
  /** When the provider said to come back. */
  retryAt?: number;
}

/** Version 1 has `name` and `data`, and version 2 the rest. */
const HostError = z.pipe(
  z.object({
    name: text,
    data: z.optional(z.object({ message: text, statusCode: number })),
    type: text,
    message: text,
    status: number,
    retryAfterMs: number,
  }),
  z.transform(
    ({ name, data, type, message, status, retryAfterMs }): HostError => ({
      name: name ?? type,
      message: data?.message ?? message,
      status: data?.statusCode ?? status,
      retryAt: retryAfterMs ? Date.now() + retryAfterMs : undefined,
    }),
  ),
);

/** The parts of `--format json` that matter here, and the plugin's `ready`, `retry` and `lost`. */
export const Event = z.object({
  type: z.string(),
  sessionID: text,
  part: z.optional(
    z.object({
      text,
      reason: text,
      cost: number,
      tool: text,
      state: ifItFits(z.object({ input: z.object({ filePath: text, path: text }) })),
    }),
  ),
  error: HostError.optional().catch({}),
  attempt: number,
  message: text,
  /** When the next attempt is due. */
  next: number,
});
export type Event = z.infer<typeof Event>;

export function activityOf({ type, attempt, part }: Event, root: string): string | undefined {
  if (type === "retry") return `retry ${attempt}`;
  const path = part?.state?.input.filePath ?? part?.state?.input.path;
  return path ? `${part?.tool} ${relative(root, resolve(root, path))}` : part?.tool;
}

export interface Summary {
  instance: string | undefined;
  /** The text of the last step, if the model ended its turn there. */
  reply: string | undefined;
  /** Why the last step ended. */
  reason: string | undefined;
  /** The first error that no finished step followed. Later ones are its echoes. */
  error: HostError | undefined;
  costUsd: number | undefined;
}

const CUT_SHORT = ["tool-calls", "length", "content-filter", "error"];

/** opencode prints no result, and its exit code is 0 for several kinds of failure. */
export function summarise(events: Event[]): Summary {
  const all = (type: string, from = 0) => events.slice(Math.max(0, from)).filter((event) => event.type === type);
  const last = (type: string) => events.findLastIndex((event) => event.type === type);
  const reason = all("step_finish", last("step_start")).at(-1)?.part?.reason;
  const error = all("error", last("step_finish"))[0]?.error;
  const texts = all("text", last("step_start")).map(({ part }) => part?.text);
  const costs = all("step_finish").flatMap(({ part }) => part?.cost ?? []);
  return {
    instance: events.find(({ sessionID }) => sessionID)?.sessionID,
    reply: reason && !CUT_SHORT.includes(reason) && !error ? texts.join("\n") : undefined,
    reason,
    error,
    costUsd: costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : undefined,
  };
}

/** Puts the cause in place of an error that only refers to the log. */
export function withLoggedCause(error: HostError, log: string): HostError {
  const message = / ref=err_\w+ error="((?:[^"\\]|\\.)*)"/.exec(log)?.[1]?.replace(/\\(["\\])/g, "$1");
  return message && error.name === "UnknownError" ? { ...error, message } : error;
}

/** The error behind a retry that is not worth waiting for. Version 1 gives only the provider's words and its own plan. */
export function errorOfRetry({ error, message, next }: Event): HostError {
  return error ?? { name: "APIError", message, retryAt: next };
}

function isLimit({ name = "", message = "", status }: HostError): boolean {
  if (isSpentCredit(message)) return false;
  return status === 429 || name.endsWith("-limit") || usageLimitIn(message) !== null;
}

export function explainRetry(event: Event): string {
  return `opencode ${isLimit(errorOfRetry(event)) ? "is rate-limited" : "got an error from its API"}, and is trying again.`;
}

const FROM_THE_API = /^(APIError|provider\.(?!content-filter|invalid-output).*)$/;

/** The cause and the cure of an error that another call would meet too; otherwise undefined. */
export function explainError(error: HostError): Trouble | undefined {
  const { name = "", message = "", status, retryAt } = error;
  const trouble = (reason: string, cure: string): Trouble => ({ reason, advice: itSaid(message) + cure });
  const logIn = "Run `opencode auth login`, or set your provider's API key.";
  const free = explainFreeModel(message);
  if (free) return free;
  if (status === 401) return trouble("opencode's login was refused", logIn);
  if (name === "ProviderAuthError" || (name === "provider.auth" && !status)) {
    return trouble("opencode is not logged in", logIn);
  }
  if (
    status === 404 ||
    name === "provider.no-route" ||
    /model not found|no (models|providers)|invalid model/i.test(message)
  ) {
    return trouble(
      "opencode cannot use the model",
      "Give --model or --critic-model a PROVIDER/MODEL from `opencode models`. If yours is not listed, run `opencode auth login`.",
    );
  }
  if (!FROM_THE_API.test(name)) return undefined;
  if (isLimit(error)) {
    const resetsAt = usageLimitIn(message)?.resetsAt ?? retryAt;
    return { ...trouble("opencode is rate-limited", ""), resetsAt };
  }
  return trouble(
    `opencode got ${status ? `HTTP ${status}` : "an error"} from its API`,
    isAboutMoneyOrLimits(message) ? "" : "Check that `opencode run hello` works.",
  );
}

/** opencode's free models answer 403 to a request that lacks any of its usual tools, in words that blame the client. */
export function explainFreeModel(words: string): Trouble | undefined {
  if (!/free tier can only be used|FreeTierError/i.test(words)) return undefined;
  return {
    reason: "opencode's free models refuse an agent that lacks the usual tools",
    advice:
      `${itSaid(words)}A critic has no tools, and a worker only those that its step needs. Choose a model that is ` +
      "not one of the free ones: `opencode auth login` adds a provider, and `opencode models` lists its models.",
  };
}
