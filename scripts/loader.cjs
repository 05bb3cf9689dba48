// Ships as dist/loader.cjs. It loads the other files of dist/ with the bytecode that the build compiled, which saves a
// third of a command's time. V8 refuses bytecode from any other version of itself, and the source is then compiled as usual.
const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { Script } = require("node:vm");

const loaded = new Map();

function compile(file) {
  const source = `(function(exports,require,module,__filename,__dirname){${readFileSync(file, "utf8")}\n})`;
  const cachedData = existsSync(`${file}.v8`) ? readFileSync(`${file}.v8`) : undefined;
  return new Script(source, { filename: file, cachedData });
}

function load(name) {
  if (!name.startsWith("./")) return require(name);
  if (!loaded.has(name)) {
    const file = join(__dirname, name);
    const module = { exports: {} };
    loaded.set(name, module);
    compile(file).runInThisContext()(module.exports, load, module, file, __dirname);
  }
  return loaded.get(name).exports;
}

module.exports = { compile, load };
