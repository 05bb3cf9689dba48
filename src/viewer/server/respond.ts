import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { Fault } from "../../protocol/fault.ts";
import { signature } from "../../store/files.ts";
import { journalFile, type Place } from "../../store/project.ts";
import { renderBody, renderDocument } from "../page/index.ts";
import { liveScript } from "./live.ts";

export interface Reply {
  status: number;
  body: string;
  headers: Record<string, string>;
}

const POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; " +
  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const HEADERS = {
  "Content-Type": "text/plain; charset=utf-8",
  "Content-Security-Policy": POLICY,
  "Cache-Control": "no-store",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

export function versionOf(place: Place): string {
  return digest(signature(journalFile(place))).toString("hex", 0, 12);
}

/** No part of a request ever becomes a path: there are two addresses, and both show the one session. */
export async function respond(place: Place, token: string, request: IncomingMessage): Promise<Reply> {
  const { localPort } = request.socket;
  // Another site can point a name of its own at this machine, but cannot make a browser send one of these.
  const hosts = ["127.0.0.1", "localhost"].map((name) => (localPort === 80 ? name : `${name}:${localPort}`));
  if (!hosts.includes(request.headers.host ?? "")) return text(403, `The viewer answers only as ${hosts[0]}.`);
  const [, given = "", route] = /^\/([^/?]+)(\/|\/main)?(?:\?.*)?$/.exec(request.url ?? "") ?? [];
  if (!timingSafeEqual(digest(given), digest(token)))
    return text(404, "Nothing is served here. Open the whole address that cs-scientist printed.");
  if (request.method !== "GET" && request.method !== "HEAD")
    return text(405, "The viewer is read-only.", { Allow: "GET, HEAD" });
  if (!route) return text(307, "", { Location: `/${token}/` });
  try {
    return await show(place, route, request.headers["if-none-match"]);
  } catch (error) {
    if (error instanceof Fault) return text(409, error.message);
    return text(500, `${place.id} could not be shown: ${error}. To check its files, run: cs-scientist verify`);
  }
}

async function show(place: Place, route: string, known: string | undefined): Promise<Reply> {
  // Read before the page is made, so that a line written meanwhile is fetched by the next request.
  const version = versionOf(place);
  const html = { "Content-Type": "text/html; charset=utf-8" };
  if (route === "/main") {
    const ETag = `"${version}"`;
    return known === ETag ? text(304, "", { ETag }) : text(200, await renderBody(place), { ...html, ETag });
  }
  const script = liveScript(version);
  const policy = `${POLICY}; script-src 'sha256-${digest(script).toString("base64")}'`;
  return text(200, await renderDocument(place, { script }), { ...html, "Content-Security-Policy": policy });
}

function text(status: number, body: string, headers: Record<string, string> = {}): Reply {
  return { status, body, headers: { ...HEADERS, ...headers } };
}
