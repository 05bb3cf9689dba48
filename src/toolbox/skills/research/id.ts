import * as z from "zod/mini";

/** The id of a finding or an entry, however a model cased it. */
export const Id = z.string().check(z.trim(), z.toUpperCase());
