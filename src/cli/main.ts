import { COMMANDS } from "./commands.ts";
import { reportError } from "./output.ts";
import { plainCall } from "./plain-call.ts";

export async function main(argv: string[]): Promise<void> {
  try {
    // No command for people: a host's adapter starts it.
    if (argv[0] === "conversation-loop")
      return await (await import("../hosts/conversation/loop.ts")).runLoop(JSON.parse(argv[1] ?? ""));
    const named = COMMANDS.find(({ usage }) => usage.split(" ")[0] === argv[0]);
    const call = named && plainCall(named, argv.slice(1));
    if (call) process.exitCode = await named.run(...(call as never[]));
    else await (await import("./program.ts")).runProgram(named ? [named] : COMMANDS, argv);
  } catch (error) {
    process.exitCode = reportError(error, argv.includes("--json"));
  }
}
