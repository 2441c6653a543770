/** What each release's command printed and saved, against today's code. */
import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { readRun } from "../../tests/applying";
import { host } from "../../tests/backends";
import { RELEASED_FILES } from "../../tests/released";
import { filesOnDisk } from "../../tests/user-files";
import { fingerprintsOf, sameRows } from "../data/fingerprints";
import { prepare } from "../data/prepare";
import { openSources } from "../data/sources/open-sources";
import { applyCommand } from "./apply-command";
import { sourcesAt } from "./load-data";
import { runCommand, sweepCommand, tuneCommand } from "./study-commands";

vi.spyOn(console, "error").mockImplementation(() => {});
const recorded = (release, name) => readFileSync(`tests/released/${release}/${name}`, "utf8");

/** The same shape, with each number allowed the rounding of another count of threads. */
function nearly(value, digits) {
  if (typeof value === "number")
    return Math.abs(value) > 10 ? expect.closeTo(value, digits - 1) : expect.closeTo(value, digits);
  if (Array.isArray(value)) return value.map((each) => nearly(each, digits));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, nearly(each, digits)]));
}
/** These files have columns that explain much of both views, of which the release said nothing. */
const withoutQueries = (name, value) =>
  name === "warnings" ? value.filter((each) => !each.includes("explains much of both views")) : value;

function fieldsOf(value) {
  if (Array.isArray(value)) return typeof value[0] === "object" ? value.map(fieldsOf) : expect.any(Array);
  if (typeof value !== "object") return expect.any(value.constructor);
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, fieldsOf(each)]));
}

const cells = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) =>
      line.split(",").map((cell) => (cell && Number.isFinite(Number(cell)) ? Number(cell) : cell)),
    );

const inFolder = (line) =>
  line.split(" ").map((word) => (word in RELEASED_FILES ? `tests/released/${word}` : word));

function printedBy(line) {
  const [verb, ...flags] = inFolder(`${line} --backend cpu --json`);
  return { run: runCommand, tune: tuneCommand, sweep: sweepCommand }[verb](flags, { ...host, cores: 2 });
}
// Forty iterations of L-BFGS magnify the difference between processors with and without a fused multiply-add.
const digitsFor = (line) => (line.includes("tiny") ? 1 : 3);

test.each(["693a789", "d0ac2cd"])(
  "the file that release %s's page saved applies as it did",
  async (release) => {
    const applied = await applyCommand(
      inFolder(`tests/released/${release}/run.json --x x.csv --y y.csv --metadata samples.csv`),
    );
    expect(cells(applied)).toEqual(nearly(cells(recorded(release, "applied.csv")), 8));
  },
);

test.each(JSON.parse(recorded("693a789", "commands.json")))(
  "$line prints every field that release 693a789 did",
  async ({ line, json }) => {
    // The release filled missing cells before it took out the covariates, which could create a link.
    const printed = await printedBy(line.includes("--covariates") ? `${line} --data-version 1` : line);
    const [{ verdict, ...today }, { verdict: released, ...figures }] = [
      JSON.parse(printed, withoutQueries),
      json,
    ];
    expect(today).toMatchObject(nearly(figures, digitsFor(line)));
    // The release's test against chance was wrong on many designs, so of its verdict only the fields are held.
    if (released) expect(verdict).toMatchObject(fieldsOf(released));
  },
);

describe("release d0ac2cd", () => {
  test.each(JSON.parse(recorded("d0ac2cd", "commands.json")))(
    "$line prints what it did",
    async ({ line, json }) => {
      // Views are now called by their files' names. Linear CCA's test draws other re-pairings, and says more.
      const redrawn = line.includes("--verdict") && !line.includes("dcca");
      function today(name, value) {
        if (name === "sentence") return value.replace(/of view 1 and (\d+) of view 2/, "of x and $1 of y");
        const isProse = name === "sentences" || (name === "test" && typeof value === "string");
        const isDrawn = redrawn && typeof value === "number" && (name === "p" || name === "chance");
        return name === "data-version" || isProse || isDrawn ? undefined : value;
      }
      const expected = nearly(JSON.parse(JSON.stringify(json), today), digitsFor(line));
      // Sparse CCA's lists hold loadings of 1e-17, whose order, and with it a refit or two, follows the last bit.
      const lists = line.includes("scca") && {
        loadings: expect.anything(),
        stability: fieldsOf(json.stability),
        // It is now judged on every row, out of fold.
        verdict: fieldsOf(json.verdict),
      };
      // With folds, the features are now those of the model that is fitted to every row, not of one fold's.
      const ofFinalFit = line.includes("--folds") &&
        json.loadings && { loadings: fieldsOf(json.loadings), stability: fieldsOf(json.stability) };
      // Networks on a user's tables now clip their inputs, unless they are told not to.
      const unclipped = json.method === "dcca" ? `${line} --clip 0` : line;
      expect(JSON.parse(await printedBy(unclipped))).toMatchObject({
        ...expected,
        ...lists,
        ...ofFinalFit,
      });
    },
  );

  const { files, runs } = JSON.parse(recorded("d0ac2cd", "saved-runs.json"));
  test.each(runs)("$files $settings: its saved run applies as it did, and knows its files", async (each) => {
    const paths = filesOnDisk({ ...files, "run.json": each.saved });
    const words = (line) => line.split(" ").map((word) => paths[word] ?? word);
    expect(cells(await applyCommand(words(`run.json ${each.rows}`)))).toEqual(nearly(cells(each.applied), 8));

    const { settings, userData } = await readRun(each.saved);
    async function knows(slots) {
      const sources = await sourcesAt(
        Object.fromEntries(Object.entries(slots).map(([slot, name]) => [slot, paths[name]])),
      );
      return sameRows(
        userData,
        fingerprintsOf(prepare(await openSources(sources).tables(settings), settings).data),
      );
    }
    const { slots } = userData;
    expect(await knows(slots)).toBe(true);
    if (slots.x === "x-bare.csv") expect(await knows({ x: slots.y, y: slots.x })).toBe(false);
  });
});
