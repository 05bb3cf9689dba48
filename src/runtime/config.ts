import { join } from "node:path";
import * as z from "zod/mini";
import { badInput } from "../protocol/fault.ts";
import { readLooseJson } from "../protocol/loose-json.ts";
import { SESSIONS_FOLDER } from "../protocol/paths.ts";
import { ROLES, type Role } from "../protocol/roles.ts";
import { conform, words } from "../protocol/schema.ts";
import { DEFAULTS, DEPTHS, type Flags, LIMITS, type Settings } from "../protocol/settings.ts";
import { decodeText } from "../protocol/text.ts";
import { readIfThere } from "../store/files.ts";

const CONFIG = `${SESSIONS_FOLDER}/config.json`;
/** A longer timer overflows and fires at once. */
const MOST_SECONDS = Math.floor(2 ** 31 / 1000);

/** The defaults, under the project's config file, under the flags. */
export function resolveSettings(root: string, flags: Flags): Settings {
  const config = readConfig(root);
  return { ...DEFAULTS, ...config, ...givenOnly(flags), limits: { ...LIMITS, ...config.limits } };
}

export function givenOnly(flags: Flags): Flags {
  return Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined));
}

type Config = Partial<Omit<Settings, "limits">> & { limits?: Partial<Settings["limits"]> };

function readConfig(root: string): Config {
  const text = decodeText(readIfThere(join(root, CONFIG)) ?? Buffer.alloc(0));
  if (!text.trim()) return {};
  const json = readLooseJson(text);
  const reading = "problems" in json ? json : conform(configSchema(), json.value);
  if ("problems" in reading)
    throw badInput(`${CONFIG}: ${reading.problems.join("; ")}. Correct the file and try again.`);
  const [tooLong] =
    Object.entries(reading.value.limits ?? {}).find(
      ([key, value]) => key.endsWith("_seconds") && value > MOST_SECONDS,
    ) ?? [];
  if (tooLong) throw badInput(`${CONFIG}: limits.${tooLong} is at most ${MOST_SECONDS}. Lower it and try again.`);
  return reading.value;
}

// `yes` is absent on purpose: a cloned repository must not skip its reader's confirmations.
function configSchema(): z.ZodMiniType<Config> {
  const count = z.int().check(z.positive());
  return z.partial(
    z.strictObject({
      depth: z.enum(DEPTHS),
      host: z.nullable(words()),
      model: z.nullable(words()),
      critic_model: z.nullable(words()),
      models: z.partialRecord(z.enum(Object.keys(ROLES) as Role[]), words()),
      budget_usd: z.nullable(z.number().check(z.positive())),
      max_calls: count,
      view: z.boolean(),
      triggers: z.enum(["default", "all"]),
      panels: z.enum(["blocking", "shadow"]),
      allow_hosts: z.array(words()),
      limits: z.partialRecord(z.enum(Object.keys(LIMITS) as (keyof typeof LIMITS)[]), count),
    }),
  );
}
