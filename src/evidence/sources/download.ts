import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { isIP } from "node:net";
import { Client, ProxyAgent } from "undici";
import { awakeTimer } from "../../protocol/awake-timer.ts";
import { howToRaise } from "../../protocol/settings.ts";
import { isAllowed, restrictionOf } from "./address.ts";
import { readBody } from "./body.ts";
import type { RawDocument, SnapshotOptions } from "./document.ts";
import { explainFailure, explainStatus } from "./http-reasons.ts";
import { tooLarge, Unreadable } from "./unavailable.ts";

const MAX_REDIRECTS = 10;
const HEADERS = {
  "user-agent": "cs-scientist (source snapshot)",
  accept: "text/html, application/xhtml+xml, application/pdf, text/markdown, text/plain, */*;q=0.5",
  "accept-encoding": "gzip, br",
};

type Resolve = (host: string) => Promise<LookupAddress[]>;

/**
 * A host's sandbox has one way out, a proxy that lets through the hosts that the user allows. Names are resolved beyond
 * it, so one that has no address here is left to the proxy.
 */
const sandboxProxy = (): string | undefined => process.env.SANDBOX_RUNTIME && process.env.HTTPS_PROXY;

const lookUp: Resolve = (host) =>
  lookup(host, { all: true }).catch((error) => (sandboxProxy() ? [] : Promise.reject(error)));

export async function download(location: string, options: SnapshotOptions, resolve = lookUp): Promise<RawDocument> {
  const deadline = new AbortController();
  const stop = (): void => deadline.abort();
  const timer = awakeTimer(options.timeoutMs, stop);
  options.signal?.addEventListener("abort", stop);
  try {
    let url = parseUrl(location);
    const seen = new Set<string>();
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      seen.add(url.href);
      // Lookups and sockets leave their listeners behind, and Node warns when one signal collects many.
      const signal = AbortSignal.any([deadline.signal]);
      const addresses = await checkedAddresses(url, options.allowHosts, resolve, signal);
      const reply = await get(url, addresses, options.maxBytes, signal);
      if (typeof reply !== "string") return reply;
      url = parseUrl(reply, url);
      if (seen.has(url.href))
        throw new Unreadable("it redirects in a loop. Save the page from a browser and give the file.");
    }
    throw new Unreadable(`it redirects more than ${MAX_REDIRECTS} times. Give the address where it ends.`);
  } catch (error) {
    if (error instanceof Unreadable) throw error;
    throw new Unreadable(
      deadline.signal.aborted
        ? `it did not arrive within ${options.timeoutMs / 1000} s. Try again, or ${howToRaise("fetch_seconds")}.`
        : explainFailure(error),
    );
  } finally {
    timer.clear();
    options.signal?.removeEventListener("abort", stop);
  }
}

function parseUrl(text: string, from?: URL): URL {
  const subject = from ? "it redirects to an address that" : "it";
  if (!URL.canParse(text, from?.href)) throw new Unreadable(`${subject} is not a valid URL. Check the address.`);
  const url = new URL(text, from);
  if (url.protocol !== "http:" && url.protocol !== "https:")
    throw new Unreadable(
      `${subject} uses ${url.protocol} and only http and https are fetched. Give such a URL, or a file's path.`,
    );
  if (url.username || url.password)
    throw new Unreadable(`${subject} holds a user name or password. Download the document and give the file.`);
  url.hash = "";
  return url;
}

async function checkedAddresses(
  url: URL,
  allowHosts: readonly string[],
  resolve: Resolve,
  signal: AbortSignal,
): Promise<LookupAddress[]> {
  signal.throwIfAborted();
  const host = url.hostname.replace(/^\[|\]$/g, "");
  // A lookup cannot be cancelled, only left behind.
  const addresses = isIP(host)
    ? [{ address: host, family: isIP(host) }]
    : await Promise.race([resolve(host), once(signal, "abort").then(() => [])]);
  signal.throwIfAborted();
  if (isAllowed(url, allowHosts)) return addresses;
  for (const { address } of addresses) {
    const kind = restrictionOf(address);
    if (kind)
      throw new Unreadable(
        `it leads to a ${kind} address (${address}). A project's own allow_hosts does not open it. ` +
          `A person who trusts that server can run "cs-scientist allow-host ${url.host}" in their own terminal, and give the source again.`,
      );
  }
  return addresses;
}

/** The document, or the address that the server redirects to. */
async function get(
  url: URL,
  addresses: LookupAddress[],
  maxBytes: number,
  signal: AbortSignal,
): Promise<RawDocument | string> {
  // The one deadline covers every wait.
  const limits = { headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: 2 ** 17 };
  const proxy = sandboxProxy();
  const client = proxy
    ? new ProxyAgent({ ...limits, uri: proxy })
    : new Client(url.origin, {
        ...limits,
        autoSelectFamily: true,
        connect: {
          timeout: 0,
          signal,
          // A second lookup could give another address than those checked.
          lookup: (_host, _options, done) => process.nextTick(done, null, addresses),
        },
      });
  try {
    const { statusCode, headers, body } = await client.request({
      origin: url.origin,
      method: "GET",
      path: url.pathname + url.search,
      headers: HEADERS,
      signal,
    });
    // A body that is left unread fails when the connection is closed.
    body.on("error", () => {});
    const header = (name: string): string | null => [headers[name]].flat()[0] ?? null;
    const next = header("location");
    // Headers arrive as Latin-1, and some servers send a path's accents as raw UTF-8.
    if ([301, 302, 303, 307, 308].includes(statusCode) && next)
      return next.replace(/[\x80-\xff]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
    if (statusCode !== 200 && statusCode !== 203) throw new Unreadable(explainStatus(statusCode));
    if (Number(header("content-length")) > maxBytes) throw tooLarge(maxBytes);
    const bytes = await readBody(body, [headers["content-encoding"] ?? []].flat().join(","), maxBytes);
    return { bytes, name: url.pathname, contentType: header("content-type"), finalUrl: url.href };
  } finally {
    await client.destroy();
  }
}
