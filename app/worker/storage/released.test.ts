/** What users stored with a release, and what its command printed, against today's code. */
import { describe, expect, test, vi } from "vitest";
import { host } from "../../../tests/backends";
import { parseStorage, released, RELEASED_FILES } from "../../../tests/released";
import { browser } from "../../../tests/session";
import { applyCommand } from "../../cli/apply-command";
import { runCommand, tuneCommand } from "../../cli/study-commands";
import { SHAPING_NAMES } from "../../data/settings";
import { formatSettings, onlyChoices } from "../../run/choices";
import { commandFor } from "../../run/command-line";
import { readRunFile } from "../../saving/run-file";

const databases = () => parseStorage(released("storage.json"));
const OLD = databases()["dcca-lab-runs"].map(([, run]) => run);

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

async function openedTab(profile = browser({ databases: databases() })) {
  const tab = profile.openTab();
  await tab.ready;
  return tab;
}

describe("release 693a789's browser storage", () => {
  test.each([
    ["migrated", false],
    ["too full to migrate", true],
  ])("opens whole when %s, and again after a reload", async (_, full) => {
    const profile = browser({ databases: databases() });
    profile.state.full = full;
    for (let visit = 0; visit < 2; visit++) {
      const tab = await openedTab(profile);
      expect(tab.runs().map(({ number, status }) => `${number} ${status}`)).toEqual([
        "1 finished",
        "2 paused",
        "3 finished",
        "4 finished",
      ]);
      for (const index of [0, 1, 3, 2]) {
        const [{ settings, state, preparations, data }, { id }] = [OLD[index], tab.runs()[index]];
        expect((await tab.session.open(id)).lacksRows).toBe(index === 3);
        const run = await readRunFile(await tab.savedFile(Boolean(data)));
        const { linear, kernel, deep, curve, kernelChoice } = state.report;
        expect(formatSettings(run.settings)).toMatchObject({ ...settings, "data-version": "1" });
        expect(run.fit.state).toMatchObject({
          curve,
          details: kernelChoice ? { kcca: { kernel: kernelChoice } } : {},
        });
        expect(run.fit.state.scores).toEqual({ cca: linear, kcca: kernel, dcca: deep });
        expect([run.fit.encoders, run.fit.checkpoint.kept, run.preparations, run.files]).toEqual([
          state.encoders,
          state.kept,
          preparations,
          data?.files,
        ]);
      }
      await tab.session.settled();
    }
  });

  test("resumes its paused run", async () => {
    const tab = await openedTab();
    await tab.session.open(tab.runs()[1].id);
    await tab.session.play(false);
    await tab.rest();
    const { curve, scores } = tab.view.current.state;
    expect(curve.slice(0, 4)).toEqual(nearly(OLD[1].state.report.curve, 4));
    expect([curve.length, scores.dcca.test.length]).toEqual([9, 3]);
  });

  test.each([
    ["with its kept files", 2],
    ["once its files are dropped again", 3],
  ])("exports and continues a run as the release did, %s", async (_, index) => {
    const tab = await openedTab();
    const { choices } = await tab.session.open(tab.runs()[index].id);
    if (index === 3) await tab.drop(RELEASED_FILES, { choices: onlyChoices(choices, SHAPING_NAMES) });
    const table = async (what) => cells(await (await tab.exported({ what })).text());
    expect(await table("components")).toEqual(nearly(cells(released("components.csv")), 8));
    await tab.session.extend(10);
    await tab.rest();
    expect(await table("curves")).toEqual(nearly(cells(released("continued-curves.csv")), 3));
    expect(commandFor(tab.view.current.choices, tab.view.current.userData.slots)).toMatch(
      /--x x.csv --y y.csv --metadata samples.csv .*--iterations 14/,
    );
  });
});

const inFolder = (line) =>
  line.split(" ").map((word) => (word in RELEASED_FILES ? `tests/released/${word}` : word));

test("release 693a789's saved file applies as it did", async () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const applied = await applyCommand(
    inFolder("tests/released/693a789/run.json --x x.csv --y y.csv --metadata samples.csv"),
  );
  expect(cells(applied)).toEqual(nearly(cells(released("applied.csv")), 8));
});

test.each(JSON.parse(released("commands.json")))(
  "$line prints every field that release 693a789 did",
  async ({ line, json }) => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    // The release filled missing cells before it took out the covariates, which could create a link.
    const rules = line.includes("--covariates") ? " --data-version 1" : "";
    const [verb, ...flags] = inFolder(`${line}${rules} --backend cpu --json`);
    const printed = await (verb === "run" ? runCommand : tuneCommand)(flags, { ...host, cores: 2 });
    // Forty iterations of L-BFGS magnify the difference between processors with and without a fused multiply-add.
    const [{ verdict, ...today }, { verdict: released, ...figures }] = [
      JSON.parse(printed, withoutQueries),
      json,
    ];
    expect(today).toMatchObject(nearly(figures, line.includes("tiny") ? 1 : 3));
    // The release's test against chance was wrong on many designs, so of its verdict only the fields are held.
    if (released) expect(verdict).toMatchObject(fieldsOf(released));
  },
);
