/** The report as one file. React builds it, so a user's text is never read as markup. */
import { renderToStaticMarkup } from "react-dom/server";
import { ANALYSES, type Analysis, type Ask } from "../analysis/analyses";
import type { FittedRun } from "../analysis/fitted-run";
import { badInput } from "../common/errors";
import { wellFormed } from "../common/format";
import pairStyles from "../figures/PairTable.css?raw";
import theme from "../figures/theme.css?raw";
import type { RunSpec } from "../run/run-spec";
import { OnFigure, type FigureProps } from "./Figure";
import { figureFile } from "./figure-file";
import { gather, type ReportRequest } from "./gather";
import styles from "./report.css?raw";
import { ReportBody, titleOfReport } from "./ReportBody";

export interface Report {
  html: string;
  /** Its charts as SVG, under names for their files. */
  figures(): Map<string, string>;
}

/** Undefined if the search was cancelled, or the run was closed. */
export async function writeReport(request: ReportRequest, ask: Ask): Promise<Report | undefined> {
  const contents = await gather(request, ask);
  if (!contents) return undefined;
  const figures: FigureProps[] = [];
  const page = renderToStaticMarkup(
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta name="viewport" content="width=device-width" />
        <title>{titleOfReport(contents)}</title>
        <style dangerouslySetInnerHTML={{ __html: [theme, styles, pairStyles].join("\n") }} />
      </head>
      <body>
        <OnFigure value={(figure) => figures.push(figure)}>
          <ReportBody contents={contents} />
        </OnFigure>
      </body>
    </html>,
  );
  return {
    html: `<!doctype html>\n${wellFormed(page)}\n`,
    figures: () => new Map(figures.map((figure) => [figure.name, figureFile(figure)])),
  };
}

/** For the command and the library, which hold the run's rows themselves. */
export async function reportOn(run: RunSpec, fitted: FittedRun): Promise<Report> {
  const analyses = { ...ANALYSES, findings: ANALYSES.affordableFindings };
  const ask = (name: Analysis, ...args: unknown[]) =>
    (analyses[name] as (run: FittedRun, ...args: unknown[]) => unknown)(fitted, ...args);
  const { state } = fitted.fit;
  if (state.phase !== "finished") throw badInput("This run was not finished, so it has no report.");
  return (await writeReport(
    { run: { ...run, state }, method: run.settings.method, withSamples: true, folds: [] },
    ask as Ask,
  ))!;
}
