import { join } from "node:path";
import { ANALYSES } from "../analysis/analyses";
import { fittedMethod, type FittedRun } from "../analysis/fitted-run";
import { printable } from "../common/format";
import { measuredOf } from "../data/dataset";
import { componentRowsOf, componentsCsv } from "../saving/component-rows";
import { writeRunFile } from "../saving/run-file";
import type { SavedRun } from "../saving/saved-run";
import { featuresCsv } from "../saving/tables";
import type { StudyResult } from "../study/result";
import { writeOutFolder } from "./out-folder";
import { printed } from "./printed";
import { tellOfHeldRows } from "./save";

/** Writes what the page would export of a run: its report and figures, its tables, and the run itself. */
export async function writeResults(
  folder: string,
  run: SavedRun,
  fitted: FittedRun,
  result: StudyResult,
): Promise<void> {
  const [{ method }, { keys }] = [run.settings, fitted.features];
  const report = await (await import("../report/report-file")).reportOn(run, fitted);
  const ofPictures = (await ANALYSES.pictures(fitted)).every(Boolean);
  const facts = {
    meaning: (await ANALYSES.loadings(fitted, method))!,
    kept: await ANALYSES.kept(fitted, method),
    stability: ofPictures ? undefined : (await ANALYSES.affordableFindings(fitted, method))?.stability,
  };
  writeOutFolder(
    folder,
    {
      "report.html": report.html,
      "result.json": printed(result, true),
      "run.json": writeRunFile({ ...run, result }),
      "components.csv": componentsCsv(await componentRowsOf(fittedMethod(fitted, method)!), keys),
      "features.csv": featuresCsv(facts, measuredOf(keys, run.shape)),
    },
    report.figures(),
  );
  console.error(printable(`The report and its tables are in ${folder}.`));
  tellOfHeldRows(join(folder, "run.json"), run);
}
