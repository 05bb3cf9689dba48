import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { takeSnapshot } from "../../src/evidence/sources/index.ts";

/** By package, below /usr/share. */
const DOCUMENTS = {
  "sqlite3-doc": ["doc/sqlite3/wal.html", "doc/sqlite3/fileformat2.html"],
  "git-doc": ["doc/git-doc/user-manual.html"],
  "debian-policy": ["doc/debian-policy/policy.html/ch-source.html", "doc/debian-policy/fhs/fhs-3.0.pdf.gz"],
  "debian-reference-de": ["debian-reference/ch02.de.html"],
  "debian-reference-ja": ["debian-reference/ch02.ja.html"],
  "r-doc-pdf": ["R/doc/manual/R-intro.pdf", "R/doc/manual/R-data.pdf"],
  "debian-faq": ["doc/debian/FAQ/debian-faq.en.pdf.gz"],
  "developers-reference": ["developers-reference/developers-reference.pdf"],
  "shared-mime-info": ["doc/shared-mime-info/shared-mime-info-spec.pdf"],
};

/** Each document as the product snapshots it over HTTP, and as a reader that shares no code with it does. */
export async function readCorpus() {
  const folder = mkdtempSync(join(tmpdir(), "cs-scientist-quotes-"));
  const run = (program, ...args) =>
    promisify(execFile)(program, args, { cwd: folder, maxBuffer: 1e8 }).catch((error) => {
      if (error.code !== "ENOENT") throw error;
      throw new Error(`${program} is missing. On Debian or Ubuntu: apt-get install poppler-utils w3m`);
    });
  const server = createServer((request, response) => {
    response.setHeader("content-type", request.url.endsWith(".pdf") ? "application/pdf" : "text/html");
    response.end(readFileSync(join(folder, basename(request.url))));
  });
  try {
    await once(server.listen(0, "127.0.0.1"), "listening");
    await run("apt-get", "download", ...Object.keys(DOCUMENTS));
    const packages = readdirSync(folder);
    for (const archive of packages) await run("dpkg-deb", "-x", archive, ".");
    const documents = [];
    for (const path of Object.values(DOCUMENTS).flat()) {
      const name = basename(path, ".gz");
      const bytes = readFileSync(join(folder, "usr/share", path));
      writeFileSync(join(folder, name), path.endsWith(".gz") ? gunzipSync(bytes) : bytes);
      const { format, text } = await takeSnapshot(`http://127.0.0.1:${server.address().port}/${name}`, {
        maxBytes: 2e7,
        timeoutMs: 120_000,
        allowHosts: ["127.0.0.1"],
      });
      // At this width w3m puts each paragraph on one line.
      const other =
        format === "pdf"
          ? (await run("pdftotext", "-enc", "UTF-8", name, "-")).stdout.split(/\n\n|\f/)
          : (await run("w3m", "-dump", "-cols", "10000", "-O", "UTF-8", name)).stdout.split("\n");
      documents.push({ name, format, snapshot: text, paragraphs: other });
    }
    return { packages, documents };
  } finally {
    server.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
