import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { errorCode, refused } from "../../protocol/fault.ts";
import type { Place } from "../../store/project.ts";
import { respond, versionOf } from "./respond.ts";

export const IDLE_MINUTES = 30;

export interface Viewer {
  url: string;
  closed: Promise<unknown>;
  close(): void;
}

/** Serves one session until no page has asked for it, and its journal has stood still, for `idleMs`. */
export async function serve(place: Place, { port = 0, idleMs = IDLE_MINUTES * 60_000 } = {}): Promise<Viewer> {
  const token = randomBytes(16).toString("hex");
  let watched = false;
  const server = createServer(async (request, response) => {
    const { status, headers, body } = await respond(place, token, request);
    if (status !== 403 && status !== 404) watched = true;
    response.writeHead(status, headers).end(body);
  });
  let version = versionOf(place);
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    const cause = errorCode(error) === "EADDRINUSE" ? "is in use" : `cannot be opened (${errorCode(error)})`;
    throw refused(`Port ${port} ${cause}. Give --port another, or leave it out to get a free one.`);
  }

  const CHECKS = 10;
  let quiet = 0;
  const timer = setInterval(() => {
    const now = versionOf(place);
    quiet = watched || now !== version ? 0 : quiet + 1;
    watched = false;
    version = now;
    if (quiet >= CHECKS) close();
  }, idleMs / CHECKS);
  function close(): void {
    clearInterval(timer);
    server.close();
    server.closeAllConnections();
  }
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`;
  return { url, closed: once(server, "close"), close };
}
