import { decodeText } from "../../protocol/text.ts";
import { nameOf } from "./paths.ts";

const NAME =
  /^(?:\.env(?:[.-].+|rc)?|.+\.(?:env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate)|id_(?:rsa|dsa|ecdsa|ed25519)|[._]netrc|\.(?:pypirc|pgpass|htpasswd|git-credentials|dev\.vars)|\.?(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini))?)$/i;
const NPM_TEST_OPTION =
  /^\s*(?:script[-_]shell|shell[-_]emulator|node[-_]options|ignore[-_]scripts|if[-_]present|workspaces?|include[-_]workspace[-_]root|enable[-_]pre[-_]post[-_]scripts|filter)(?:\[\])?\s*(?:=|$)/i;

export function isSecret(path: string): boolean {
  if (/\.(?:example|sample|template)$/.test(path)) return false;
  return NAME.test(nameOf(path)) || /(?:^|\/)\.(?:ssh|aws|gnupg)\//.test(path);
}

export function holdsPrivateKey(text: string): boolean {
  return /-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----/.test(text);
}

/** An .npmrc mixes tokens with options that decide how scripts run. Only those options are ever taken from it. */
export function withoutCredentials(path: string, bytes: Buffer): Buffer {
  if (nameOf(path) !== ".npmrc") return bytes;
  const options = decodeText(bytes)
    .split("\n")
    .filter((line) => NPM_TEST_OPTION.test(line));
  return Buffer.from(options.map((line) => `${line}\n`).join(""));
}
