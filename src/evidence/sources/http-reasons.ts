import { errorCode } from "../../protocol/fault.ts";

const SAVE = "Save it from a browser and give the file.";

export function explainStatus(status: number): string {
  if (status === 404 || status === 410)
    return `the link is dead (HTTP ${status}). Check the address, or find another copy.`;
  if (status === 401 || status === 402) return `the site wants a login or payment (HTTP ${status}). ${SAVE}`;
  if (status === 403 || status === 451) return `the site refuses access (HTTP ${status}). ${SAVE}`;
  if (status === 429) return "the site says that it gets too many requests (HTTP 429). Try again later.";
  if (status >= 500) return `the server failed (HTTP ${status}). Try again later.`;
  return `the server sent no whole document (HTTP ${status}). ${SAVE}`;
}

export function explainFailure(error: unknown): string {
  const code = String(errorCode(error) ?? "");
  if (String(error).includes("Proxy response (403)"))
    return "the host's sandbox does not allow that site. The person can add it to sandbox.network.allowedDomains.";
  if (/^(?:ENOTFOUND|EAI_)/.test(code)) return "its host name was not found. Check the address and the network.";
  if (code === "ECONNREFUSED") return "the server refuses connections. Check the address, or try again later.";
  if (/UNREACH|ETIMEDOUT/.test(code))
    return "the server cannot be reached. Check the network, or give the document as a file.";
  if (/CERT|SSL|TLS|SIGNATURE/.test(code)) return `no trusted connection could be made (${code}). Find another copy.`;
  if (/ECONNRESET|EPIPE|UND_ERR_SOCKET|LENGTH_MISMATCH/.test(code))
    return "the connection broke before the document was whole. Try again.";
  return `the download failed (${error instanceof Error ? error.message : String(error)}). ${SAVE}`;
}
