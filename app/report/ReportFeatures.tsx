import {
  describeImportance,
  explainColumns,
  featureColumns,
  isStable,
} from "../analysis/features/feature-rows";
import { judgeLists, OFTEN } from "../analysis/features/stability-words";
import { viewsSharing } from "../analysis/verdict/chance";
import { counted, formatCount } from "../common/format";
import { titleOfView } from "../data/view-names";
import { FigureTable } from "../figures/FigureTable";
import { describeHeatMap, HeatMapFigure } from "../figures/HeatMapFigure";
import { inPageWords } from "../figures/in-page-words";
import { describeLinksFigure, keyOfLinks, LinksFigure } from "../figures/LinksFigure";
import { Path } from "../figures/Plot";
import { Figure, PlotFigure } from "./Figure";
import type { Contents } from "./gather";

const LISTED = 15;

export function ReportFeatures({
  facts,
  components,
  atChance,
  evidence,
  heatMaps,
  mapped,
  links,
  unlisted,
}: Contents) {
  const columns = featureColumns(facts);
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
                const first = Math.min(LISTED, kept ?? ofView.length);
                const shown = ofView.filter((row, place) => place < first || isStable(row));
                return (
                  <div key={view}>
                    <FigureTable
                      title={titles[view]}
                      header={[titles[view], ...columns.map(({ title }) => title)]}
                      rows={shown.map((row) => [row.name, ...columns.map(({ cell }) => cell(row))])}
                    />
                    <p className="note">
                      {kept !== undefined &&
                        `The component keeps ${formatCount(kept)} of ${counted(ofView.length, "feature")}. `}
                      {(first < (kept ?? ofView.length) || shown.length > first) &&
                        `These are the first ${first}${kept === undefined ? ` of ${formatCount(ofView.length)}` : ""}${shown.length > first ? `, and the ${formatCount(shown.length - first)} more that at least ${100 * OFTEN}% of refits select` : ""}.`}
                    </p>
                  </div>
                );
              })}
            </div>
          </div>
          <div className="figures">
            {curves?.map((points = [], view) => (
              <PlotFigure
                key={view}
                name={`component-${component + 1}-view-${view + 1}`}
                x={{ title: `${rows[view][0].name}, in standard deviations`, from: -3, to: 3 }}
                y={{ title: `Component ${component + 1}`, from: -3, to: 3 }}
                caption={`The component of ${facts.meaning.viewNames[view]} against its most important feature, as means of groups of ${facts.importance!.on} rows.`}
              >
                <Path points={points} colour={`view-${view + 1}`} />
              </PlotFigure>
            ))}
          </div>
        </section>
      ))}
      {links && (
        <Figure
          name="links"
          className="heat"
          caption={describeLinksFigure(links, mapped)}
          legend={keyOfLinks(links)}
        >
          <LinksFigure links={links} />
        </Figure>
      )}
      {heatMaps.map((heatMap, place) => (
        <Figure
          key={place}
          name={`heat-map-${place + 1}`}
          className="heat"
          caption={describeHeatMap(heatMap, mapped)}
        >
          <HeatMapFigure map={heatMap} />
        </Figure>
      ))}
    </>
  );
}
