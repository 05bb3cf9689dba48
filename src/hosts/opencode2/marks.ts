// What the plugin notes in opencode's own records, where it outlasts a restart.
import type { Metadata } from "./api.ts";

/** On a message that passed between the person and the runtime. No model gets it. */
export const PRIVATE = "cs-scientist-private";

/** On the session of one of our agents: its role. */
export const ROLE = "cs-scientist-role";

/** On the message that starts a prompt skill: the skill's name. */
export const SKILL = "cs-scientist-skill";

/** Stored in place of a question that no model may read. */
export const WITHHELD = "+ask (your question is not kept here)";

export const isPrivate = ({ metadata }: { metadata?: Metadata }): boolean => metadata?.[PRIVATE] === true;
