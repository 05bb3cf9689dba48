// The start of each entry point in dist/. It loads the pieces with the bytecode that the build compiled, which saves a
// third of a command's time. V8 refuses bytecode from any other version of itself, and the source is then compiled as usual.
const { existsSync, readFileSync } = require("node:fs");
const { sep } = require("node:path");
const { Script } = require("node:vm");

/** The exports of each piece that has run. There is one of each, whether it came from its own file or from a pack. */
const loaded = new Map();
const packed = {};

function compile(file) {
  const source = `(function(exports,require,module,__filename,__dirname){${readFileSync(file, "utf8")}\n})`;
  const cachedData = existsSync(`${file}.v8`) ? readFileSync(`${file}.v8`) : undefined;
  return new Script(source, { filename: file, cachedData });
}

function run(file) {
  const module = { exports: {} };
  compile(file).runInThisContext()(module.exports, load, module, file, __dirname);
  return module.exports;
}

function load(name) {
  if (!loaded.has(name)) loaded.set(name, name.startsWith("./") ? loadPiece(name.slice(2)) : require(name));
  return loaded.get(name);
}

function loadPiece(name) {
  const pack = `${__dirname}${sep}pack-${name}`;
  if (!packed[name] && existsSync(pack)) Object.assign(packed, run(pack));
  return packed[name] ? packed[name]() : run(__dirname + sep + name);
}

module.exports = { compile };
