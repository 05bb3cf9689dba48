import { call } from "../support/model.js";

export const NEXT = "cs-scientist next";

/** What `next` printed, if the relay has just run it. */
export function nextOutput(request) {
  return request.toolResults.find(({ input, isError }) => input?.command?.startsWith(NEXT) && !isError)?.text;
}

/** A relay that knows nothing but its instructions: run `next`, do what it says. */
export function obey(host, request) {
  const toRepeat = /word for word:\n\n(.*?)(?:<\/system-reminder>|$)/s.exec(request.lastText)?.[1];
  if (toRepeat) return toRepeat;
  if (request.toolResults.some(({ input, isError }) => input?.command?.startsWith(NEXT) && isError))
    return "It failed.";
  const output = nextOutput(request);
  if (output === undefined) return host.tools.shell(NEXT);
  const calls = [...output.matchAll(/^Call (\w+) with (\{.*\})$/gm)].map(([, tool, input]) =>
    call(tool, JSON.parse(input)),
  );
  if (calls.length > 0 && (request.tools.includes(calls[0].name) || !output.includes("If you have no such tool"))) {
    return calls.length === 1 ? calls[0] : calls;
  }
  return (
    /End your turn with these words:\n\n(.*)/s.exec(output)?.[1] ?? /say only: (.*)/.exec(output)?.[1] ?? "Waiting."
  );
}
