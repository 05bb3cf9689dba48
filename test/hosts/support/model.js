// A scripted model: the Anthropic Messages API on 127.0.0.1, for Claude Code and opencode alike.
//
//   const model = await startModel(t, (request) =>
//     request.toolResults.length > 0 ? "Done." : call("Write", { file_path, content }));
//
// The handler, which may be async, returns a string, a call(), an array of those, httpError() or hang().
// `model.requests` records every request (see parseRequest), and `model.handler` can be replaced at any time.
// A handler that throws fails the test when it ends.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const call = (name, input) => ({ type: "tool_use", name, input });
export const hang = () => ({ type: "hang" });
export const httpError = (status, message = "Scripted error", headers = {}) => ({
  type: "http_error",
  status,
  message,
  headers,
});

/** What every reply reports, so that a test can work out the cost. */
export const USAGE = { input_tokens: 1000, output_tokens: 100 };

const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const blocksOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []));

/** The text of a message's content, less its tool calls and results. */
export const textOf = (content) =>
  blocksOf(content)
    .filter((block) => block.type === "text")
    .map((block) => block.text)
    .join("\n");

function parseRequest(body, headers) {
  const messages = body.messages ?? [];
  const system = textOf(body.system);
  const calls = messages.flatMap(({ content }) => blocksOf(content)).filter((block) => block.type === "tool_use");
  const fresh = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  const userTexts = (list) => list.filter(({ role }) => role === "user").map(({ content }) => textOf(content));
  return {
    body,
    headers,
    /** The whole body as JSON, for "is this anywhere in it". */
    raw: JSON.stringify(body),
    model: body.model,
    system,
    messages,
    /** The names of the tools on offer. */
    tools: (body.tools ?? []).map(({ name }) => name),
    /** The text of each user message that has any. */
    prompts: userTexts(messages).filter(Boolean),
    /** User text since the model last spoke. */
    lastText: userTexts(fresh).filter(Boolean).join("\n"),
    /** Every tool call that the model has made in this conversation: { id, name, input }. */
    calls,
    /** Tool results since the model last spoke: { id, name, input, text, isError }. */
    toolResults: fresh
      .flatMap(({ content }) => blocksOf(content))
      .filter((block) => block.type === "tool_result")
      .map(({ tool_use_id: id, content, is_error }) => {
        const { name, input } = calls.find((made) => made.id === id) ?? {};
        return { id, name, input, text: textOf(content), isError: is_error === true };
      }),
    isSubagent: system.includes("cc_is_subagent=true"),
    /** The host's id for the conversation. */
    session: headers["x-claude-code-session-id"] ?? headers["x-opencode-session-id"] ?? null,
  };
}

function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

function sendError(response, { status, message, headers }) {
  sendJson(response, status, { type: "error", error: { type: ERROR_TYPES[status] ?? "api_error", message } }, headers);
}

function sendMessage(response, request, reply, serial) {
  const content = [reply]
    .flat()
    .map((part, index) =>
      typeof part === "string" ? { type: "text", text: part } : { id: `toolu_${serial}_${index}`, ...part },
    );
  const stop_reason = content.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn";
  const message = { id: `msg_${serial}`, type: "message", role: "assistant", model: request.model, usage: USAGE };
  if (!request.body.stream) return sendJson(response, 200, { ...message, content, stop_reason, stop_sequence: null });

  response.writeHead(200, { "content-type": "text/event-stream" });
  const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  send("message_start", { message: { ...message, content: [], stop_reason: null, stop_sequence: null } });
  content.forEach((block, index) => {
    const [empty, delta] =
      block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
    send("content_block_start", { index, content_block: { ...block, ...empty } });
    send("content_block_delta", { index, delta });
    send("content_block_stop", { index });
  });
  send("message_delta", { delta: { stop_reason, stop_sequence: null }, usage: USAGE });
  send("message_stop", {});
  response.end();
}

/** `t` is the test's context, or anything else with an `after(fn)`. */
export async function startModel(t, handler) {
  const model = { url: "", requests: [], handler };
  const thrown = [];
  const server = createServer(async (incoming, response) => {
    const body = await json(incoming).catch(() => null);
    const path = incoming.url.split("?")[0];
    if (path.endsWith("/count_tokens")) return sendJson(response, 200, { input_tokens: USAGE.input_tokens });
    if (!body || !path.endsWith("/messages")) return sendError(response, httpError(404));

    const request = parseRequest(body, incoming.headers);
    const serial = model.requests.push(request);
    try {
      const reply = await model.handler(request);
      if (reply === undefined) throw new Error(`The script has no reply to: ${request.lastText.slice(-500)}`);
      if (reply.type === "http_error") sendError(response, reply);
      else if (reply.type !== "hang") sendMessage(response, request, reply, serial);
    } catch (error) {
      thrown.push(error);
      sendError(response, httpError(400, `The script threw: ${error.message}`));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  model.url = `http://127.0.0.1:${server.address().port}`;
  t.after(() => {
    server.closeAllConnections();
    server.close();
    if (thrown.length > 0) throw thrown[0];
  });
  return model;
}
