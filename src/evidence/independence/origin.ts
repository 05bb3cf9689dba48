import { parse } from "tldts";

export interface Origin {
  address: string;
  /** The registrable domain, or the host where there is none. Null for a local file. */
  site: string | null;
  /** The account, on a host that many people publish on. */
  owner: string | null;
  /** DOIs and arXiv numbers. */
  works: string[];
  isPaper: boolean;
}

const PAPER_HOSTS = new Set(
  `arxiv.org biorxiv.org medrxiv.org ssrn.com openreview.net aclanthology.org acm.org ieee.org usenix.org vldb.org
  neurips.cc mlr.press jmlr.org iacr.org semanticscholar.org europepmc.org hal.science zenodo.org doi.org`.split(/\s+/),
);
const PAPER_PATH =
  /\/(abs|pdf|html|doi|document|papers?|paper_files|forum|records?|articles?|content|files|pvldb)\b|\d{4}/;

/** Domains that are one publisher under another name. */
const ALIASES: Record<string, string> = {
  "githubusercontent.com": "github.com",
  "github.io": "github.com",
  "gitlab.io": "gitlab.com",
  "codeberg.page": "codeberg.org",
  "readthedocs.org": "readthedocs.io",
  "twitter.com": "x.com",
};
const OWNER_IN_PATH = new Set(
  "github.com gitlab.com codeberg.org bitbucket.org sr.ht huggingface.co dev.to medium.com x.com".split(" "),
);
const OWNER_IN_HOST = new Set(
  "github.io gitlab.io codeberg.page medium.com substack.com wordpress.com tumblr.com hashnode.dev".split(" "),
);
const NOT_AN_OWNER = /^(www|m|open|api|docs|blog|help|about|topics|features|search|tags?|p|t|i|papers)$/;

export function originOf(location: string, finalUrl: string | null, doi: string | null): Origin {
  const url = webAddress(finalUrl ?? location);
  const works = worksOf([location, finalUrl ?? ""], doi);
  if (!url) return { address: location, site: null, owner: null, works, isPaper: works.length > 0 };

  const host = url.hostname.replace(/\.$/, "");
  const domain = parse(host).domain ?? host;
  const site = ALIASES[domain] ?? domain;
  const owner = ownerOf(host, domain, site, url.pathname);
  const inIndex = /^(pubmed|pmc)\.ncbi\./.test(host) || (PAPER_HOSTS.has(site) && PAPER_PATH.test(url.pathname));
  return {
    address: host.replace(/^www\./, "") + (url.port && `:${url.port}`) + url.pathname.replace(/\/$/, "") + url.search,
    site,
    owner: owner && `${owner} on ${site}`,
    works,
    isPaper: works.length > 0 || inIndex,
  };
}

/** An archived page is its original's. */
function webAddress(location: string): URL | null {
  const original = location.replace(/^https?:\/\/web\.archive\.org\/web\/[^/]+\/(?=https?:\/\/)/i, "");
  return /^https?:\/\//i.test(original) && URL.canParse(original) ? new URL(original) : null;
}

function ownerOf(host: string, domain: string, site: string, path: string): string | null {
  const label = host.slice(0, -domain.length).split(".").at(-2);
  if (OWNER_IN_HOST.has(domain) && label && !NOT_AN_OWNER.test(label)) return label;
  if (OWNER_IN_PATH.has(site)) {
    if (label && !/^(www|raw|gist|git|mobile)$/.test(label)) return null;
    const first = /^\/(?:(?:orgs|datasets|spaces)\/)?[@~]?([^/]+)/.exec(path.toLowerCase())?.[1];
    return first && !NOT_AN_OWNER.test(first) ? first : null;
  }
  // The private part of the public suffix list names the hosts that hand out subdomains.
  const shared = parse(host, { allowPrivateDomains: true });
  return shared.isPrivate ? shared.domainWithoutSuffix : null;
}

function worksOf(addresses: string[], doi: string | null): string[] {
  const linked = addresses.map((address) => /^https?:\/\/(?:dx\.)?doi\.org\/([^?#]+)/i.exec(address)?.[1]);
  const dois = [doi, ...linked].flatMap((text) => /10\.\d{4,9}\/\S+/.exec(text?.toLowerCase() ?? "") ?? []);
  const preprints = [...addresses, ...dois].flatMap(
    (text) => /arxiv(?:\.org\/(?:abs|pdf|html)\/|\.)(\d{4}\.\d{4,5}|[a-z-]+\/\d{7})/i.exec(text)?.[1] ?? [],
  );
  return [...dois.map((name) => `doi:${name}`), ...preprints.map((number) => `arXiv:${number}`)];
}
