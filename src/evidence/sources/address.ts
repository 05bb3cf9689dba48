import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { covers } from "./host.ts";

const NAMES: Record<string, string> = {
  loopback: "loopback",
  private: "private",
  uniqueLocal: "private",
  carrierGradeNat: "private",
  linkLocal: "link-local",
};

/** Why an IP address may not be fetched from ("loopback", "private", "link-local" or "reserved"); null if it is public. */
export function restrictionOf(address: string): string | null {
  if (!isIP(address) || !ipaddr.isValid(address)) return "reserved";
  const parsed = ipaddr.process(address);
  const range = parsed.range();
  const bytes = parsed.toByteArray();
  // On an IPv6-only network every IPv4 site resolves into 64:ff9b::/96, so the address inside decides.
  if (parsed.kind() === "ipv6" && parsed.match(ipaddr.parse("64:ff9b::"), 96))
    return restrictionOf(bytes.slice(12).join("."));
  if (range !== "unicast") return NAMES[range] ?? "reserved";
  return parsed.kind() === "ipv4" || parsed.match(ipaddr.parse("2000::"), 3) ? null : "reserved";
}

export function isAllowed(url: URL, allowHosts: readonly string[]): boolean {
  const port = url.port || (url.protocol === "https:" ? 443 : 80);
  return allowHosts.some((entry) => covers(entry, `${url.hostname}:${port}`));
}
