import { version } from "../../package.json";
import { describeAssociations } from "../analysis/verdict/associations";
import { formatP, standsOut } from "../analysis/verdict/chance";
import type { Evidence } from "../analysis/verdict/evidence";
import { doubtOf } from "../common/diagnostics";
import { counted, fixed, formatCount, joinedByAnd } from "../common/format";
import { measuredOf } from "../data/dataset";
import { SPLITS } from "../data/views";
import { FigureTable } from "../figures/FigureTable";
import { wordsOf, wordsOfQuestion } from "../figures/in-page-words";
import { List } from "../figures/List";
import { figuresByPair, PairTable } from "../figures/PairTable";
import { varianceTable } from "../figures/variance-table";
import { wilksTable } from "../figures/wilks-table";
import { describeFiles, nameOf } from "../figures/words";
import { sum } from "../math/matrix";
import { REFERENCES } from "../methods/methods-text";
import { METHOD_NAMES, METHODS, titleOf, type MethodName } from "../methods/registry";
import { GUIDED_AGREEMENT } from "../run/cautions";
import { withChanges, withoutChoices } from "../run/choices";
import { commandFor } from "../run/command-line";
import { choicesToRepeat } from "../run/cross-validation";
import { diagnosticsOf } from "../run/run-spec";
import { cautionsFor } from "./command-cautions";
import type { Contents } from "./gather";
import { ReportFeatures } from "./ReportFeatures";
import { ReportFigures } from "./ReportFigures";
import { ReportPrediction } from "./ReportPrediction";

const POWERS =
  "Components are uncorrelated, but not independent. A kernel or a network can make several from powers of one cause, so their number is not the number of shared causes.";

const SHUFFLED =
  "This run is a control. The pairs were shuffled on purpose, so there was nothing to find, and it says nothing of whether the real pairs are linked.";

/** More columns than this would not fit a printed page. */
const MOST_IN_GRID = 12;
const byAuthor = (a: string, b: string) => a.localeCompare(b, "en");

export function titleOfReport({ run, method }: Contents): string {
  const data = run.userData?.name ?? nameOf(run.settings.dataset);
  return `${titleOf(method)} of ${data}${run.settings["shuffle-pairs"] === "yes" ? ", with the pairs shuffled" : ""}`;
}

export function ReportBody({ contents }: { contents: Contents }) {
  const { run, method, verdict, answer, pooled, facts, methods, associations, cloud, atChance } = contents;
  const { userData, settings, shape } = run;
  const state = run.state!;
  const { questions, warnings, notes } = diagnosticsOf(run, { ...state, details: {} });
  const cautions = [
    ...questions.map((each) => (verdict ? doubtOf(wordsOfQuestion(each)) : wordsOfQuestion(each))),
    ...wordsOf(warnings),
    ...(METHODS[method].parts ? [] : [POWERS]),
  ];
  const count = state.scores[method]!.train.length;
  const untested = ["Every row was trained on, so there is no test on held-out rows."];
  if (atChance)
    untested.push(
      `By Wilks' test, which assumes normal and independent rows, ${count - atChance.length} of ${counted(count, "component")} can be told from chance at the 5% level.`,
    );
  const choices = withChanges(
    pooled ? withoutChoices(run.choices, ["fold"]) : choicesToRepeat(run),
    method === settings.method ? {} : { method },
    settings.method,
  );
  return (
    <main>
      <h1>{titleOfReport(contents)}</h1>
      {answer && (
        <p className="answer">
          <strong>{answer.headline}</strong> {answer.sentences.join(" ")}
        </p>
      )}
      <p className="note">
        Written by DCCA Lab {version} on {new Date().toLocaleDateString("en-GB", { dateStyle: "long" })}.{" "}
        {cloud
          ? "This report holds values of single samples: its scatter plots have a point for each, with no id, coloured by any label."
          : "This report plots no single sample."}{" "}
        {userData &&
          "It names your files and features, and its notes may name a row or quote a cell. It holds no other value from your files."}
      </p>

      <h2>Verdict</h2>
      {settings["shuffle-pairs"] === "yes" && <List items={[SHUFFLED]} className="cautions" />}
      <List
        items={verdict ? [...verdict.sentences, ...describeAssociations(associations, atChance)] : untested}
      />
      {cautions.length > 0 && <h3>Cautions</h3>}
      <List items={cautions} className="cautions" />

      <h2>Data</h2>
      <p>
        {userData && `The data came from ${describeFiles(userData)}. `}There were{" "}
        {counted(sum(Object.values(shape.rows)), "row")} in use, with{" "}
        {joinedByAnd(
          measuredOf(facts.meaning.names, shape).map(
            ({ length }, view) => `${counted(length, "feature")} in ${facts.meaning.viewNames[view]}`,
          ),
        )}
        .{" "}
        {userData?.dropped !== undefined &&
          (userData.dropped > 0
            ? `${counted(userData.dropped, "further row")} could not be used.`
            : "No row was dropped.")}
      </p>
      <List items={wordsOf(notes)} />

      <h2>Methods</h2>
      {methods.paragraphs.map((text) => (
        <p key={text}>{text}</p>
      ))}

      <ReportPrediction {...contents} />
      <h2>Results</h2>
      <Results {...contents} />
      <ReportFigures {...contents} />
      {contents.components.length > 0 && <ReportFeatures {...contents} />}

      <h2>Repeating the run</h2>
      <pre>
        {`${commandFor(choices, userData?.slots)}${verdict ? " --verdict" : ""}`
          .split(/(--[a-z-]+)/)
          .map((piece, i) => (i % 2 ? <span key={i}>{piece}</span> : piece))}
      </pre>
      <p className="note">
        This run used the {nameOf(state.backend ?? "cpu")} back end and seed {settings.seed}. Another back end
        or computer can change the last digits, and more for a network. {cautionsFor(run, contents.folds)}
      </p>

      <h2>References</h2>
      <List
        items={[...new Set(methods.references)].map((key) => REFERENCES[key]).sort(byAuthor)}
        className="references"
      />
    </main>
  );
}

function Results({ run, method, evidence, pooled, variance, facts }: Contents) {
  const { scores, details } = run.state!;
  const [correlations, wilks] = [scores[method]!, details[method]?.wilks];
  const splits = SPLITS.filter((split) => correlations[split]);
  const { viewNames } = facts.meaning;
  const byPair = correlations.pairs && figuresByPair(correlations, splits.at(-1)!, evidence);
  const explained = variance && varianceTable(variance, viewNames, run.shape);
  const titles = splits.map(nameOf);
  const tested = evidence
    ? [
        evidence.on === "out-of-fold" || pooled || run.crossValidation ? "Out of fold" : [],
        "95% interval",
        "p",
      ].flat()
    : [];
  const totalsOf = (each: MethodName) => splits.map((split) => fixed(sum(scores[each]![split] ?? []), 2));
  const cellsOf = ({ value, low, high, p }: Evidence["components"][number]) =>
    [fixed(value, 2), `${fixed(low, 2)} to ${fixed(high, 2)}`, formatP(p)].slice(-tested.length);
  return (
    <>
      {byPair && (
        <>
          <PairTable
            names={viewNames}
            correlations={byPair.correlations.map((each) => each.slice(0, MOST_IN_GRID))}
            p={byPair.p}
          />
          <p className="note">
            {byPair.words} The next table has each component's mean over the pairs, and its least p-value.
          </p>
        </>
      )}
      <FigureTable
        title="Correlations"
        header={["Component", ...titles, ...tested]}
        rows={correlations.train.map((_, j) => {
          const found = evidence?.components.at(j);
          return [
            `${j + 1}${found && !standsOut(found) ? " (at chance)" : ""}`,
            ...splits.map((split) => fixed(correlations[split]![j], 2)),
            ...(found ? cellsOf(found) : []),
          ];
        })}
      />
      <p className="note">
        The training rows were fitted, so their correlations are too hopeful.{" "}
        {evidence && `The interval and p are for ${formatCount(evidence.rows)} ${evidence.on} rows.`}{" "}
        {pooled &&
          `The ${joinedByAnd(splits)} columns, and the features below, are of fold ${run.settings.fold} alone.`}
        {run.crossValidation &&
          `The held-out columns are means over ${run.crossValidation.folds} folds. The features below are those of the final model.`}{" "}
        {run.shape.outcome && !run.shape.outcome.isView && GUIDED_AGREEMENT}
      </p>
      {Object.keys(scores).length > 1 && (
        <FigureTable
          title="Totals"
          header={["Total correlation", ...titles]}
          rows={METHOD_NAMES.filter((each) => scores[each]).map((each) => [titleOf(each), ...totalsOf(each)])}
        />
      )}
      {explained && (
        <>
          <FigureTable {...explained.table} />
          <p className="note">{explained.words}</p>
        </>
      )}
      {wilks && (
        <>
          <FigureTable title="Wilks' lambda" {...wilksTable(wilks, correlations.train)} />
          <p className="note">
            Wilks' lambda, with Rao's F, tests that a correlation and all after it are 0. It assumes normal,
            independent rows.
          </p>
        </>
      )}
    </>
  );
}
