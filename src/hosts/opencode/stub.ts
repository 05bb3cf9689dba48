// What stands in commands/ for each of the runtime's commands, until the plugin puts the real one in its place.
import { NO_ARGUMENTS } from "./config.ts";

export const STUB_DESCRIPTION = "Unavailable: the cs-scientist plugin did not load";

export const STUB_WORDS = "cs-scientist cannot run this command, because its plugin did not load.";

/** Without it, the command would go as a message to an agent with every tool, which would set about the topic. */
export const STUB_BODY = `${STUB_WORDS} Say so, name \`cs-scientist doctor\`, use no tool, and stop.${NO_ARGUMENTS}`;
