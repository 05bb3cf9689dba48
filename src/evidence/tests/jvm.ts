// A JUnit test has a method and may have a title. Surefire reports the method, and Gradle the title: of a parametrised
// test, only the row's. The source has both.
import { posix } from "node:path";
import { placeByFunctions } from "./failed-in.ts";
import type { Paths, TestCase } from "./report.ts";

interface Method {
  name: string;
  title?: string | undefined;
  hasRows?: boolean;
}

const REFLECTION = /\b(?:java\.lang|jdk\.internal|sun)\.reflect\./;
const FRAMEWORK = /(?:^|\/)(?:org\.(?:junit|gradle|testng|apache\.maven)|jdk|com\.sun)\./;
const CALLBACK = /\.(?:invoke(?:Before|After)\w+|instantiateTestClass|resolveParameters?)\(/;
/** JUnit 4 checks for an expected exception after the body has returned. */
const EXPECTATION = /\b(?:ExpectException\.evaluate|failDueToMissingException)\(/;
const SOURCES = ["java/*.java", "kotlin/*.kt", "java/*.kt"];

/** Reads each class of one report once. `module` is the folder of its build file. */
export function jvmClasses(module: string, paths: Paths): (name: string) => Method[] {
  const known = new Map<string, Method[]>();
  return (name) => {
    const stem = name.replace(/\$.*/, "").replaceAll(".", "/");
    const sourceOf = (form: string) => paths.read?.(posix.join(module, "src/test", form.replace("*", stem)));
    if (!known.has(stem)) known.set(stem, methodsIn(SOURCES.map(sourceOf).find(Boolean) ?? ""));
    return known.get(stem) ?? [];
  };
}

function methodsIn(source: string): Method[] {
  let from = 0;
  return [...source.matchAll(/\b(?:void|fun) +(?:(\w+)|`([^`\n]+)`) *\(/g)].map(({ 1: word, 2: words = "", index }) => {
    const annotations =
      source
        .slice(from, index)
        .split(/(?<!\.)\bclass [A-Z]/)
        .at(-1) ?? "";
    from = index;
    const title = /@DisplayName\(\s*"((?:\\.|[^"\\])*)"/.exec(annotations)?.[1]?.replace(/\\(.)/g, "$1");
    return { name: word ?? words, title, hasRows: /@(?:Parameterized|Repeated)Test\b/.test(annotations) };
  });
}

/** The methods that a reported name may stand for. A row that does not fail may be any parametrised test's. */
export function methodsOf(reported: string, declared: Method[], stack: string): Method[] {
  const bare = reported.replace(/(?<=.)[({[].*$/s, "");
  const named = declared.filter(({ name, title }) => name === bare || title === reported);
  if (named.length > 0) return named;
  const tables = declared.filter(({ hasRows }) => hasRows);
  const failing = tables.filter(({ name }) => stack.includes(`.${name}(`));
  if (tables.length === 0 || /^\w+\(\)$/.test(reported)) return [{ name: bare }];
  return failing.length > 0 ? failing : tables;
}

/** A hook may have any name. It is a method that the runner called, which is not the test. */
export function placeByJvmStack(methods: Method[], stack: string): TestCase["failedIn"] {
  const frames = [...stack.matchAll(/^[ \t]*at (\S+)\.([^.(\n]+)\(/gm)].map(([, owner = "", name = ""]) => ({
    owner,
    name,
  }));
  const called = frames.filter(
    ({ owner }, at) =>
      !REFLECTION.test(owner) && !FRAMEWORK.test(owner) && REFLECTION.test(frames[at + 1]?.owner ?? ""),
  );
  const entered = (called.length > 0 ? called : frames).map(({ name }) => name);
  const places = methods.map(({ name }) => placeByFunctions(name, entered));
  if (places.includes(undefined) || EXPECTATION.test(stack)) return undefined;
  // With a title and no method to go by, the method that was called may be the test.
  const isMethod = methods.every(({ name }) => /^\w+$/.test(name));
  return (called.length > 0 && isMethod) || CALLBACK.test(stack) ? "elsewhere" : places[0];
}
