// Rewrites a session's record so that its hashes still agree.
import { readdirSync } from "node:fs";
import { hashOf } from "../../src/protocol/hash.ts";
import { subjectsAt } from "../../src/runtime/verify/subject.ts";
import { encodeLine } from "../../src/store/journal.ts";

export function forgeable(project) {
  const [subject] = subjectsAt(project.root);
  const file = (name) => `${subject.dir.slice(project.root.length + 1)}/${name}`;
  const lines = project.read(file("journal.jsonl")).trimEnd().split("\n");
  const commits = lines.map((line) => JSON.parse(line));
  const events = commits.flatMap((commit) => commit.events);
  const journal = (texts) => project.write(file("journal.jsonl"), `${texts.join("\n")}\n`);
  const rechain = (changed = commits) => {
    let last = null;
    journal(
      changed.map(({ sum: _, ...commit }) => {
        last = encodeLine({ ...commit, prev: last?.hash ?? null });
        return last.text;
      }),
    );
  };
  /** Changes a stored file, and every hash of it: in the journal, and in the files that name it. */
  const rewrite = (path, change) => {
    const stored = readdirSync(subject.dir, { recursive: true }).filter((name) =>
      /^(?:notes|actions).+\.json$/.test(name),
    );
    const put = (name, text) => {
      const [stale, fresh] = [hashOf(project.read(file(name))), hashOf(text)];
      for (const twin of [name, ...stored.filter((each) => hashOf(project.read(file(each))) === stale)])
        project.write(file(twin), text);
      commits.splice(0, Infinity, ...JSON.parse(JSON.stringify(commits).replaceAll(stale, fresh)));
      for (const other of stored) {
        const content = project.read(file(other));
        if (content.includes(stale)) put(other, content.replaceAll(stale, fresh));
      }
    };
    put(path, change(project.read(file(path))));
    rechain();
  };
  return {
    ...project,
    ...{ subject, file, lines, commits, events, journal, rechain, rewrite },
    event: (type, fits = () => true) => events.findLast((event) => event.type === type && fits(event)),
    /** The same for a JSON file, whose value `change` alters in place. */
    restate: ({ path }, change) =>
      rewrite(path, (text) => {
        const value = JSON.parse(text);
        change(value);
        return JSON.stringify(value);
      }),
    /** Makes these sources read as pages that a skill wrote. */
    asOwnOutput(titles) {
      const sources = events.filter(({ type }) => type === "source_added");
      for (const { text, title } of sources.map(({ source }) => JSON.parse(project.read(file(source.path)))))
        if (titles.includes(title))
          rewrite(text.path, (old) => `${old}\nA model wrote this plan. Code checked its structure.\n`);
    },
  };
}
