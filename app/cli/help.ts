import { SETTING_NAMES, SETTINGS } from "../run/settings-table";

const USAGE = `Deep Canonical Correlation Analysis

  dcca-lab [--port N]              serve the lab on localhost and print its address
  dcca-lab run SETTINGS [--json]   fit a model, with the same engine as the page
  dcca-lab inspect SETTINGS [--json]
                                   show how your files are read, and what is guessed or asked
  dcca-lab tune SETTINGS [--trials N] [--json]
                                   search for better settings on dev rows, and fit the best
  dcca-lab sweep SETTINGS --vary NAME [--values "A B C"] [--json]
                                   repeat a run with one setting, or the depth, changed
  dcca-lab apply FILE [--x FILE] [--y FILE] [--view NAME=FILE] [--metadata FILE]
                                   print a saved run's components for new rows, as CSV
  dcca-lab predict FILE --view NAME=FILE [--target VIEW] [--files DIR]
                                   print its predictions of the outcome, or of another view, as CSV

run and tune also take --save FILE, and --out DIR for a report with its tables and figures.
 All three take --verdict, for intervals and a test against chance.

For example: dcca-lab run --preset tiny --hidden 64,64 --seed 3 --json
         or: dcca-lab run --x genes.csv --y lipids.csv --id-column mouse
         or: dcca-lab run --view mrna.csv --view mirna.csv --view protein.csv --id-column sample

Settings follow. With your own files, the defaults for method, k, ridge, hidden, weight-decay,
iterations and patience come from the data's size instead: see docs/data.md.

`;

export function helpText(): string {
  const entries = SETTING_NAMES.map((name) => {
    const { help, type, fallback } = SETTINGS[name];
    const usual = typeof fallback === "string" ? fallback : fallback.rule;
    return `  --${name}\n      ${help}\n      Takes ${type.expects}. Default: ${usual}.\n`;
  });
  return USAGE + entries.join("");
}
