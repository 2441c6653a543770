import { expect, test } from "vitest";
import { mnistShape } from "../data/mnist/mnist";
import { planNetworks } from "../methods/dcca/plan";
import { checkChoice, formatSettings, onlyChoices, resolveSettings, withChanges } from "./choices";
import { formatLink, parseLink } from "./link";
import { checkRun } from "./preflight";
import { PRESET_NAMES } from "./presets";
import { SETTINGS, SETTING_NAMES } from "./settings-table";

test("explicit settings override the preset, and the preset overrides the defaults", () => {
  expect(resolveSettings({ preset: "tiny", hidden: "512,32/8", ridge: "1e-3" })).toMatchObject({
    hidden: [[512, 32], [8]],
    "deep-ridge": [0.001, 0.001],
    k: 20,
    "train-rows": 2000,
    seed: 1,
  });
  expect(resolveSettings({ dataset: "mnist" })["train-rows"]).toBe(54_000);
});

test.each(PRESET_NAMES)("%s survives being written to a link and read back", (preset) => {
  const settings = resolveSettings({ preset });
  const { choices, problems } = parseLink(formatLink(formatSettings(settings)));
  expect(problems).toEqual([]);
  expect(resolveSettings(choices)).toEqual(settings);
});

test.each([
  ["k", "0"],
  ["k", "2.5"],
  ["k", ""],
  ["k", "0x10"],
  ["ridge", "-1"],
  ["ridge", "1/2/3/4/5/6/7/8/9"],
  ["ridge", "NaN"],
  ["hidden", "64,"],
  ["hidden", "64/"],
  ["activation", "swish"],
  ["iteration", "3"],
  ["constructor", "3"],
])("%s=%s is refused by name", (name, text) => {
  expect(() => checkChoice(name, text)).toThrow(name);
});

test("a bad link parameter is reported, and the others still count", () => {
  expect(parseLink("#k=abc&seed=3&hidden=512,512")).toEqual({
    choices: { preset: "classroom", seed: "3", hidden: "512,512" },
    display: { page: "lab", lesson: "by-hand", present: "no", controls: "shown" },
    onPage: {},
    problems: [expect.stringContaining('"abc" is not a valid value for k')],
  });
});

test("the plan counts weights, fits the paper's network in 1.5 GB, and refuses what cannot fit", () => {
  const check = (choices, limit) => {
    const settings = resolveSettings({ baselines: "cca", ...choices });
    const shape = mnistShape(settings["train-rows"]);
    checkRun(settings, shape, limit);
    return planNetworks(settings, shape);
  };
  expect(check({ preset: "classroom" }, 1.5e9).weights).toBe(2 * (393 * 256 + 257 * 50));
  expect(check({ preset: "paper" }, 1.5e9).keepHidden).toBe(true);
  expect(check({ hidden: "4096" }, 1.5e9).keepHidden).toBe(false);
  expect(() => check({ preset: "paper" }, 1e9)).toThrow("needs about 1.3 GB");
  expect(() => check({ hidden: "8192,8192" }, Infinity)).toThrow("weights");
  expect(() => check({ ridge: "0/1" }, Infinity)).toThrow("ridge above 0");
});

test("the memory of the training and of the kernel baseline beside it is counted together", () => {
  const check = (choices) => () =>
    checkRun(resolveSettings({ preset: "paper", landmarks: "3000", ...choices }), mnistShape(54_000), 1.5e9);
  expect(check({ baselines: "none" })).not.toThrow();
  expect(check({ method: "kcca" })).not.toThrow();
  expect(check({})).toThrow("Deep CCA, with kernel CCA beside it, needs about 2.5 GB");
});

test("ridge sets the ridge of the method that is named with it, and no other", () => {
  const ridges = (choices) =>
    onlyChoices(formatSettings(resolveSettings(choices)), [
      "ridge",
      "linear-ridge",
      "kernel-ridge",
      "deep-ridge",
    ]);
  const usual = { "linear-ridge": "0.0001", "kernel-ridge": "auto", "deep-ridge": "0.0001" };
  expect(ridges({ ridge: "5" })).toEqual({ ...usual, ridge: "5", "deep-ridge": "5" });
  expect(ridges({ ridge: "5", method: "kcca" })).toEqual({ ...usual, ridge: "5", "kernel-ridge": "5" });
  expect(ridges(withChanges({ ridge: "5" }, { method: "kcca" }, "dcca"))).toEqual({
    ...usual,
    "deep-ridge": "5",
  });
  expect(ridges(withChanges({ "deep-ridge": "5" }, { ridge: "2" }, "dcca"))["deep-ridge"]).toBe("2");
});

test("docs/settings.md lists the table as it is (update it with `vitest -u`)", async () => {
  const rows = SETTING_NAMES.map((name) => {
    const { help, type, fallback } = SETTINGS[name];
    const choices =
      name === "preset" ? "" : ((type.each ?? type).choices?.map((each) => `\`${each}\``).join(", ") ?? "");
    const usual = fallback.rule === "none" ? "" : ` (${fallback.rule ?? `\`${fallback}\``})`;
    return `- \`${name}\`${type.each ? "†" : ""}${usual}: ${help}${choices && ` It takes ${choices}.`}\n`;
  });
  const presets = PRESET_NAMES.map((preset) => {
    const [recipe, usual] = [{ preset }, {}].map((choices) => formatSettings(resolveSettings(choices)));
    const changes = SETTING_NAMES.filter((name) => name !== "preset" && recipe[name] !== usual[name]);
    return `- \`${preset}\`: ${changes.map((name) => `\`${name}=${recipe[name]}\``).join(" ")}\n`;
  });
  await expect(`# Settings

Each name works in a link (\`#preset=tiny&seed=3\`) and as a flag (\`--preset tiny --seed 3\`). A link that names no
preset and no data starts from \`classroom\`. Defaults are in brackets, and [your own data](data.md#defaults) changes some.
A † marks a setting that takes one value, or one for each view as first/second. \`dcca-lab --help NAME\` gives a range.

${rows.join("")}
## Presets

${presets.join("")}`).toMatchFileSnapshot("../../docs/settings.md");
});
