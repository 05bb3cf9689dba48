// A command needs some fifty of dist/'s pieces, and opening and linking them one by one costs more than its work.
// A pack is one file with a piece and all that it imports. The loader takes `pack-NAME` for `NAME` where there is one.
import { basename } from "node:path";
import { parse } from "acorn";
import { ancestor, simple } from "acorn-walk";

const CLI = "src/cli/main.ts";
const HOOK = "src/hosts/claude/hook.ts";
const TRANSACT = "src/runtime/transact.ts";

/** Costly to load and of use to few steps. A pack loads them when one of their functions is first called. */
const DEFERRED_BUILT_INS = ["node:crypto", "node:fs/promises", "node:os", "node:util"];
const DEFERRED_SOURCES = /^node_modules\/(?:tldts|jsonc-parser|@secretlint)|^src\/(?:evidence\/|protocol\/knowledge-)/;
/** As entry points these get pieces of their own, which they need in order to be deferred. */
export const SPLIT_OFF = [
  "tldts",
  "jsonc-parser",
  "src/evidence/independence.ts",
  "src/evidence/tests/judge.ts",
  "src/evidence/secrets/shapes.ts",
];

/** What gets a pack, each with what has run before it and is left out. A wrong guess costs time and nothing else. */
function packedAfter(modes) {
  return {
    [CLI]: [],
    [HOOK]: [],
    "src/cli/status.ts": [CLI],
    "src/cli/next.ts": [CLI],
    "src/cli/submit.ts": [CLI],
    "src/runtime/index.ts": [HOOK],
    ...Object.fromEntries(modes.map((mode) => [`src/modes/${mode}/index.ts`, [TRANSACT]])),
  };
}

/** `[file name, code]` for each pack. `outputs` is esbuild's, and `texts` has each piece's ES module by its file name. */
export function packs(outputs, texts, modes) {
  const pieces = Object.entries(outputs).map(([path, output]) => ({ name: basename(path), ...output }));
  const isDeferred = ({ inputs }) => {
    // Installed elsewhere and linked, a library's path starts with more.
    const sources = Object.keys(inputs).map((path) => path.replace(/^.*(?=node_modules\/)/, ""));
    return sources.length > 0 && sources.every((source) => DEFERRED_SOURCES.test(source));
  };
  const deferred = new Set([...DEFERRED_BUILT_INS, ...pieces.filter(isDeferred).map(({ name }) => `./${name}`)]);
  const linked = new Map();
  const link = (name) => linked.get(name) ?? linked.set(name, asFunction(name, texts.get(name), deferred)).get(name);
  const pieceOf = (source) => pieces.find(({ entryPoint }) => entryPoint === source).name;
  const needs = (sources) => {
    const found = new Set(sources.map(pieceOf));
    for (const name of found) for (const needed of link(name).needs) found.add(needed);
    return [...found];
  };
  return Object.entries(packedAfter(modes)).map(([source, earlier]) => {
    const there = needs(earlier);
    const members = needs([source]).filter((name) => !there.includes(name));
    const code = members.map((name) => `${JSON.stringify(name)}: ${link(name).code}`).join(",\n");
    return [`pack-${pieceOf(source)}`, `module.exports = {${code}};`];
  });
}

/** An ES module as a function that returns its exports: plain values, where esbuild would define a getter for each. */
function asFunction(name, text, deferred) {
  const program = parse(text, { ecmaVersion: "latest", sourceType: "module" });
  const nodes = (type) => program.body.filter((node) => node.type === type);
  const exported = nodes("ExportNamedDeclaration").flatMap(({ specifiers }) => specifiers);
  mustBeConstant(name, program, new Set(exported.map(({ local }) => local.name)));
  const values = usedAsValues(program).concat(exported.map(({ local }) => local.name));
  const canWait = ({ source, specifiers }) =>
    deferred.has(source.value) && specifiers.every(({ imported, local }) => imported && !values.includes(local.name));
  const atOnce = nodes("ImportDeclaration").filter((node) => !canWait(node));
  const lines = [
    ...atOnce.map(asRequire),
    ...nodes("ImportDeclaration").filter(canWait).flatMap(asForwarders),
    ...program.body
      .filter(({ type }) => !/^(?:Import|ExportNamed)/.test(type))
      .map(({ start, end }) => text.slice(start, end)),
    `return { __proto__: null, ${exported.map((each) => `${each.exported.name}: ${each.local.name}`).join(", ")} };`,
  ];
  const needs = atOnce.map(({ source }) => source.value).filter((path) => path.startsWith("./"));
  return { code: `() => {\n${lines.join("\n")}\n}`, needs: needs.map((path) => basename(path)) };
}

// Only Node's own modules are imported whole or by default, and for those both mean the module.
function asRequire({ source, specifiers }) {
  const module = `require(${source.raw})`;
  const whole = specifiers.filter(({ imported }) => !imported).map(({ local }) => `const ${local.name} = ${module};`);
  const named = specifiers.flatMap(({ imported, local }) => (imported ? `${imported.name}: ${local.name}` : []));
  return [...whole, named.length > 0 ? `const { ${named.join(", ")} } = ${module};` : `${module};`].join("\n");
}

function asForwarders({ source, specifiers }) {
  return specifiers.map(
    ({ imported, local }) => `const ${local.name} = (...args) => require(${source.raw}).${imported.name}(...args);`,
  );
}

/** The names that are used in any other way than by calling them. */
function usedAsValues(program) {
  const names = new Set();
  ancestor(program, {
    Identifier(node, ancestors) {
      const { type, callee } = ancestors.at(-2);
      if (type !== "CallExpression" || callee !== node) names.add(node.name);
    },
  });
  return [...names];
}

function mustBeConstant(piece, program, names) {
  const check = ({ name }) => {
    if (names.has(name))
      throw new Error(`${piece} exports ${name} and assigns to it later. Export a function instead.`);
  };
  simple(program, {
    AssignmentExpression: ({ left }) => check(left),
    UpdateExpression: ({ argument }) => check(argument),
  });
}
