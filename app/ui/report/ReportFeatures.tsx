import { judgeLists } from "../../analysis/features/stability-words";
import { viewsSharing } from "../../analysis/verdict/chance";
import { counted, formatCount } from "../../common/format";
import { titleOfView } from "../../data/view-names";
import { FigureTable } from "../FigureTable";
import { HeatMapFigure, describeHeatMap } from "../features/HeatMapFigure";
import { describeImportance, explainColumns, featureColumns } from "../features/feature-rows";
import { inPageWords } from "../in-page-words";
import { Path, Plot } from "./Plot";
import type { Contents } from "./gather";

const LISTED = 15;

export function ReportFeatures({
  facts,
  components,
  atChance,
  evidence,
  heatMaps,
  mapped,
  unlisted,
}: Contents) {
  const columns = featureColumns(facts).filter(([title]) => title !== "Kept");
  const titles = facts.meaning.viewNames.map(titleOfView);
  const verdicts =
    facts.stability && judgeLists(facts.stability, atChance, viewsSharing(evidence, titles.length));
  return (
    <>
      <h2>Features</h2>
      <p>
        {explainColumns(facts)} {inPageWords(facts.whyNot ?? "")}{" "}
        {atChance?.length ? "Components at chance are not listed. " : ""}
        {unlisted > 0 && `This leaves out ${counted(unlisted, "further component")}.`}
      </p>
      {components.map(({ component, rows, curves }) => (
        <section key={component}>
          <div className="lead">
            <h3>Component {component + 1}</h3>
            <p>
              {verdicts?.[component].sentence ??
                (facts.importance && describeImportance(rows, component, facts.meaning.viewNames))}
            </p>
            <div className="figures">
              {rows.map((ofView, view) => {
                const kept = facts.kept?.[view][component].length;
                const shown = ofView.slice(0, Math.min(LISTED, kept ?? Infinity));
                return (
                  <div key={view}>
                    <FigureTable
                      title={titles[view]}
                      header={[titles[view], ...columns.map(([name]) => name)]}
                      rows={shown.map((row) => [row.name, ...columns.map(([, cell]) => cell(row))])}
                    />
                    <p className="note">
                      {kept !== undefined &&
                        `The component keeps ${formatCount(kept)} of ${counted(ofView.length, "feature")}. `}
                      {shown.length < (kept ?? ofView.length) &&
                        `These are the first ${shown.length}${kept === undefined ? ` of ${formatCount(ofView.length)}` : ""}.`}
                    </p>
                  </div>
                );
              })}
            </div>
          </div>
          <div className="figures">
            {curves?.map((points = [], view) => (
              <Plot
                key={view}
                x={{ title: `${rows[view][0].name}, in standard deviations`, from: -3, to: 3 }}
                y={{ title: `Component ${component + 1}`, from: -3, to: 3 }}
                caption={`The component of ${facts.meaning.viewNames[view]} against its most important feature, as means of groups of ${facts.importance!.on} rows.`}
              >
                <Path points={points} colour={`view-${view + 1}`} />
              </Plot>
            ))}
          </div>
        </section>
      ))}
      {heatMaps.map((heatMap, place) => (
        <figure key={place} className="heat">
          <HeatMapFigure map={heatMap} />
          <figcaption>{describeHeatMap(heatMap, mapped)}</figcaption>
        </figure>
      ))}
    </>
  );
}
