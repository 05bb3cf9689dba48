import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gatherFacts, openRepository } from "../../src/evidence/repository/index.ts";
import { newProject } from "../support/project.js";
import { treeProject } from "../support/tree.js";
import { skillJob } from "./job.js";

const SHOP = {
  "package.json": JSON.stringify({
    main: "src/shop.js",
    engines: { node: ">=20" },
    scripts: { test: "node --test", deploy: "API_TOKEN=hush1 ./deploy" },
  }),
  "README.md": "# Shop\n\n```sh\nnpm run serve  # gone since\nexport API_KEY=hush2\n```\n",
  "docs/base de données.md": "Seed it:\n\n    ./seed.sh --small \\\n      --fast\n\nThen `make test-all`.\n",
  "seed.sh": "apt-get install sqlite3\n",
  "api/Makefile": "lint:\n\tvet\n",
  "src/shop.js": "listen(process.env.PORT);\n",
  ".env.example": 'DB_URL=hush3\n# DEBUG=hush4\nCERT="a\nhush5=\n"\n',
  ".env": "HIDDEN=hush6\nrun-this now\n",
};
const GUIDE = {
  title: "Shop",
  summary: "It sells. `shop.js` serves `/api/orders` as `application/json` on `Node.js`; `npm test` tests it.",
  setup: [
    { run: "npm install", purpose: "Install." },
    { run: "./seed.sh --small --fast", purpose: "Seed, after `apt-get install`.", source: "docs/base de données.md" },
  ],
  settings: [{ name: "PORT", about: "Where it listens.", source: "src/shop.js" }],
  everyday: [
    { run: "npm test", purpose: "Test." },
    { run: "make lint", purpose: "Lint." },
    { run: "npm run serve", purpose: "Serve." },
  ],
  map: [{ path: "./src/", about: "The code." }],
  reading: [{ path: "src\\shop.js", about: "The start." }],
};
const onboarding = (project = newProject(SHOP), inputs = []) =>
  skillJob("project-onboarding", GUIDE, { project, inputs });
const commandsOf = async (files) =>
  gatherFacts(await openRepository(newProject(files).root)).commands.map(({ run }) => run);

test("the guide says where each command comes from, and neither it nor the brief holds a secret", async () => {
  const job = await onboarding(treeProject(SHOP, { committed: true }));
  const page = await job.page();
  for (const line of [
    "It ran none of the commands.",
    "**Needs:** `node >=20` (`package.json`)",
    "Install. (the tool's usual command for `package.json`)",
    "Seed, after `apt-get install`. (quoted from `docs/base de données.md:3`)",
    "Test. (defined in `package.json`)",
    "Lint. (run in `api`; defined in `api/Makefile`)",
    "Serve. (quoted from `README.md:4`; **no package.json defines this script**)",
    "- `PORT` (`src/shop.js`): Where it listens.",
    "- `DEBUG` (`.env.example`)",
    "- `src/shop.js`: The start.",
  ])
    assert.ok(page.includes(line), line);
  assert.match(job.brief, /entry points: `src\/shop\.js`.*`DB_URL`.*`npm run test`: node --test/s);
  assert.doesNotMatch(job.brief + page, /hush|HIDDEN/);
});

test("an invented command, path or setting is refused, in a list or in a sentence", async () => {
  const project = newProject(SHOP);
  symlinkSync(".env", join(project.root, "notes.md"));
  symlinkSync(join(newProject({ "a.md": "run-this now" }).root, "a.md"), join(project.root, "outer.md"));
  const { refuses } = await onboarding(project);
  const running = (run, more) => (draft) => draft.everyday.push({ run, purpose: "Do it.", ...more });
  await refuses(running("npm run dev"), /"npm run dev" is not one that code found/);
  await refuses(running("npm test -- --watch", { source: "README.md" }), /is not in README\.md/);
  await refuses(running("make test", { source: "docs/base de données.md" }), /is not in docs/);
  await refuses(running("make lint", { folder: "src" }), /belongs in api/);
  await refuses(running("npm install\nnpm test"), /several lines/);
  const ownDraft = ".cs-scientist/skills/project-onboarding-1/draft.json";
  for (const source of [".env", "notes.md", "outer.md", "gone.md", ownDraft])
    await refuses(running("run-this now", { source }), /cites .*, which is missing, ignored/);
  for (const path of ["lib", "..", project.root]) await refuses(({ map }) => (map[0].path = path), /does not exist in/);
  await refuses((draft) => (draft.first_task = "Run `npm run dev`."), /has the command `npm run dev`/);
  await refuses((draft) => (draft.summary = "Run:\n```sh\nmake up\n```"), /has the command `make up`/);
  await refuses((draft) => (draft.gaps = ["See `src/db` and `cart.js`."]), /names `src\/db`/, /names `cart\.js`/);
  await refuses(({ settings }) => (settings[0].name = "POR"), /POR is not in src\/shop\.js/);
  await refuses(({ settings }) => settings.push({ name: "HIDDEN", about: "?", source: ".env" }), /file of secrets/);
});

test("commands are read from each kind of file, however it was saved", async () => {
  const kinds = [
    [{ "bin/package.json": '{"type":"commonjs"}' }, ""],
    [{ "package.json": '{"scripts":{"dev":"x","a b":"y"}}', "pnpm-lock.yaml": "" }, "pnpm install; pnpm run dev"],
    [
      { Makefile: "A := b:c\nB ::= 1\n.PHONY: up\nup down: x\n\techo a: b\n%.o: %.c\ndefine X\nno: 1\nendef\n" },
      "make up; make down",
    ],
    [{ justfile: 'set shell := ["sh"]\nv := "1"\n@fmt:\n  x\n_own:\ntest name: fmt\n' }, "just fmt; just test"],
    [
      { "pyproject.toml": '[project.scripts]\nshop = "a:b"\n[tool.pytest.ini_options]\n', "uv.lock": "" },
      "uv sync; uv run pytest; uv run shop",
    ],
    [{ "Cargo.toml": '[package]\nname = "x"\n', "src/main.rs": "" }, "cargo build; cargo test; cargo run"],
    [{ "go.mod": "go 1.22\n", "cmd/api/main.go": "" }, "go build ./...; go test ./...; go run ./cmd/api"],
    [{ "compose.yaml": "services:\n  db: {}\n" }, "docker compose up; docker compose up db; docker compose down"],
    [
      {
        ".github/workflows/a.yml":
          "defaults:\n  run:\n    shell: bash\njobs:\n  a:\n    steps:\n      - run: |\n          set -e\n          tox -e py\n",
      },
      "tox -e py",
    ],
    [
      { "README.md": "```\n$ shop up\nready\n```\n```js\nshop()\n```\n```\nmake \\\n  all\n```\n" },
      "shop up; make all",
    ],
  ];
  const asOnWindows = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  for (const [files, expected] of kinds) assert.equal((await commandsOf(files)).join("; "), expected);
  const [plain, saved] = [(text) => text, asOnWindows].map((save) =>
    Object.fromEntries(kinds.flatMap(([files]) => Object.entries(files)).map(([path, text]) => [path, save(text)])),
  );
  assert.deepEqual(await commandsOf(saved), await commandsOf(plain));
});

test("a huge repository gives a bounded brief that says what it left out", async () => {
  const scripts = Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`s${at}`, "x".repeat(200)]));
  const packages = Array.from({ length: 200 }, (_, at) => [
    `packages/p${at}/package.json`,
    JSON.stringify({ scripts }),
  ]);
  const { brief } = await onboarding(newProject({ ...Object.fromEntries(packages), "package.json": "{" }));
  assert.match(brief, /parsed: `package\.json`\n- Deeper manifests left unread: 141/);
  assert.ok(brief.length < 25_000, `${brief.length}`);
});

test("a guide can cover one folder, and any other input is named", async () => {
  const project = newProject(SHOP);
  const { brief } = await onboarding(project, ["api"]);
  assert.match(brief, /`Makefile`\n- `make lint`/);
  assert.doesNotMatch(brief, /npm/);
  await assert.rejects(onboarding(project, ["README.md"]), { exitCode: 2, message: /"README\.md" is not a folder/ });
  await assert.rejects(onboarding(project, ["api", "src"]), { exitCode: 2, message: /covers one folder/ });
  await assert.rejects(onboarding(newProject()), { exitCode: 2, message: /has no files/ });
});

test("a command with a made-up password reaches the page word for word", async () => {
  const run = 'docker run -e DB_PASSWORD="hunter2abc" postgres';
  const job = await onboarding(newProject({ ...SHOP, "db.md": run }));
  assert.ok((await job.page(({ setup }) => setup.push({ run, purpose: "Start it.", source: "db.md" }))).includes(run));
});
