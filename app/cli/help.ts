/** `dcca-lab --help`: one screen, and the rest by topic. */
import { badInput } from "../common/errors";
import { DATA_SETTING_NAMES, DATA_SETTINGS, READING_SETTINGS } from "../data/settings";
import { METHOD_NAMES, METHOD_SETTINGS, METHODS } from "../methods/registry";
import { isSettingName } from "../run/choices";
import { SETTING_NAMES, SETTINGS, type SettingName } from "../run/settings-table";
import { suggestion } from "./suggestion";

const USAGE = `Deep Canonical Correlation Analysis

  dcca-lab [--port N]     serve the lab on localhost
  dcca-lab COMMAND ...    run, inspect, tune, sweep, apply or predict

  dcca-lab run --preset tiny --hidden 128
  dcca-lab inspect --x genes.csv --y lipids.csv --id-column mouse
  dcca-lab run --x genes.csv --y lipids.csv --id-column mouse --out results
  dcca-lab predict results/run.json --x new-genes.csv

  --x FILE --y FILE   two views, or give --view FILE for each of up to eight
  --metadata FILE     the samples' details. --id-column NAME joins the tables
  --outcome NAME      a column that guides the fit, and is predicted
  --method NAME       ${METHOD_NAMES.join(", ")}
  --k N  --folds N    the components to find, and folds of cross-validation
  --verdict           add intervals and a test against chance
  --out DIR           write a report, its tables and figures, and the model
  --save FILE --json  save the model alone, and print the result as JSON
`;

const COMMANDS = `  dcca-lab run SETTINGS
      Fits a model, with the same engine as the page.
  dcca-lab inspect SETTINGS
      Shows how your files are read, and what is guessed or asked.
  dcca-lab tune SETTINGS [--trials N]
      Searches for better settings on dev rows, and fits the best.
  dcca-lab sweep SETTINGS --vary NAME [--values "A B C"]
      Repeats a run with one setting, or the depth, changed.
  dcca-lab apply RUN [--x FILE] [--y FILE] [--view NAME=FILE] [--metadata FILE]
      Prints a saved run's components for new rows, as CSV.
  dcca-lab predict RUN [the same] [--target VIEW] [--files DIR]
      Prints its predictions of the outcome, or of another view, as CSV.

run, inspect, tune and sweep take --json. run, tune and sweep take --verdict.
run and tune take --save FILE and --out DIR.
`;

const ofMethods = Object.fromEntries(
  METHOD_NAMES.map((method) => [method, Object.keys(METHODS[method].settings)]),
);
const TOPICS: Record<string, string[]> = {
  files: Object.keys(READING_SETTINGS),
  data: DATA_SETTING_NAMES.filter((name) => !(name in READING_SETTINGS)),
  general: SETTING_NAMES.filter((name) => !(name in DATA_SETTINGS) && !(name in METHOD_SETTINGS)),
  ...ofMethods,
  all: SETTING_NAMES,
};

function describeSetting(name: string): string {
  const { help, type, fallback } = SETTINGS[name as SettingName];
  return `  --${name}\n      ${help}\n      Takes ${type.expects}. Default: ${typeof fallback === "string" ? fallback : fallback.rule}.\n`;
}

/** `topic` may also be a command, a setting or another flag. */
export function helpText(topic?: string): string {
  const topics = ["commands", ...Object.keys(TOPICS)];
  if (topic === undefined)
    return `${USAGE}\nFor more, use --help with a setting's name, or with one of these topics:\n  ${topics.join(", ")}\n`;
  if (topic === "commands" || COMMANDS.includes(`dcca-lab ${topic} `)) return COMMANDS;
  if (Object.hasOwn(TOPICS, topic))
    return `${TOPICS[topic].map(describeSetting).join("")}\nWith your own files, the methods' defaults follow the data. See docs/data.md.\n`;
  if (isSettingName(topic)) return describeSetting(topic);
  const mentions = (text: string) => text.split(/[^\w-]/).includes(`--${topic}`);
  const page = [USAGE, COMMANDS].find(mentions);
  if (page) return page;
  throw badInput(
    `There is no help on "${topic}".${suggestion(topic, [...topics, ...SETTING_NAMES])} The topics are ${topics.join(", ")}.`,
  );
}
