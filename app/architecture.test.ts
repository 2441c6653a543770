/** The rules of docs/architecture.md that the linter cannot hold. */
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { BUILT_IN_NAMES } from "./data/sets/registry";
import { METHOD_NAMES } from "./methods/registry";

const SOURCES = new Map(
  readdirSync("app", { recursive: true })
    .map((name) => name.replaceAll("\\", "/"))
    .filter((name) => /(?<!\.test|\.d)\.tsx?$/.test(name))
    .map((name) => [name.replace(/\.tsx?$/, ""), readFileSync(`app/${name}`, "utf8")]),
);

/** With `lazy`, those that load on demand too. */
function importsOf(path, lazy = true) {
  const found =
    SOURCES.get(path)?.matchAll(lazy ? /(?:from |import\()"(\.[^"]*)"/g : /from "(\.[^"]*)"/g) ?? [];
  return Array.from(found, ([, target]) => posix.join(posix.dirname(path), target));
}

function naming(names, allowed) {
  const pattern = new RegExp(`["'.](${names.join("|")})\\b(?![-/])`);
  const code = (text) => text.replace(/^import [^;]*;|\/\*[^]*?\*\/|\/\/.*/gm, "");
  return [...SOURCES]
    .filter(([path, text]) => !allowed.test(path) && pattern.test(code(text)))
    .map(([path]) => path);
}

test("outside methods/, only presets, migrations and pages about particular methods name or import one", () => {
  const allowed = /^(methods\/|run\/presets|saving\/migrations|ui\/(lessons|paper|playground)\/)/;
  expect(naming(METHOD_NAMES, allowed)).toEqual([]);
  const reaches = (path) =>
    importsOf(path).some((target) => METHOD_NAMES.some((name) => target.startsWith(`methods/${name}/`)));
  expect([...SOURCES.keys()].filter((path) => !allowed.test(path) && reaches(path))).toEqual([]);
});

test("nothing outside data/ switches on a built-in set", () => {
  const switches = new RegExp(`=== "(${BUILT_IN_NAMES.join("|")})"`);
  expect(
    [...SOURCES]
      .filter(([path, text]) => !path.startsWith("data/") && switches.test(text))
      .map(([path]) => path),
  ).toEqual([]);
});

test("no import, even of a type, leads back to where it began", () => {
  const [done, cycles] = [new Set(), []];
  function visit(path, trail) {
    if (trail.includes(path)) return cycles.push([...trail.slice(trail.indexOf(path)), path].join(" → "));
    if (done.has(path)) return;
    done.add(path);
    for (const target of importsOf(path, false)) visit(target, [...trail, path]);
  }
  for (const path of SOURCES.keys()) visit(path, []);
  expect(cycles).toEqual([]);
});
