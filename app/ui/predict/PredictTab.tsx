import { use, useState } from "react";
import type { Assessment } from "../../analysis/prediction/assessment";
import {
  baselinesTable,
  describeBaselines,
  describeScore,
  formatScore,
  headlineOf,
} from "../../analysis/prediction/prediction-words";
import { fixed, formatCount, joinedByAnd } from "../../common/format";
import type { ViewIndex, Views } from "../../common/views";
import { unquoted } from "../../data/columns/column-lists";
import { FigureTable } from "../../figures/FigureTable";
import { ConfusionTable, ON_THE_DIAGONAL, PredictedAgainstTrue } from "../../figures/PredictionFigures";
import { METHODS, type MethodName } from "../../methods/registry";
import { scoredRows } from "../../run/cross-validation";
import type { PredictionTarget } from "../../saving/predict";
import type { RunRecord } from "../../worker/session/session-view";
import { ChartCard } from "../chart/ChartCard";
import { AsTable, TableForm } from "../chart/table-form";
import { useSession } from "../engine-client";
import { Judging } from "../explore/Judging";
import { useAnswer } from "../explore/use-answer";
import { useEvidence } from "../explore/use-chance";
import { useMeasuredViews, useViewNames } from "../explore/use-view-names";
import { Select } from "../parts/Select";
import { Clusters } from "./Clusters";
import { NewSamples } from "./NewSamples";
import "./Predict.css";

const MOST_FEATURES = 200;

/** How well the outcome or a view is predicted in rows that the model had not seen, and then predictions for new ones. */
export default function PredictTab({ method }: { method: MethodName }) {
  const run = useSession((state) => state.current)!;
  if (run.status !== "finished")
    return <p className="card note">Predictions come when the run has finished.</p>;
  return <Finished key={`${run.id} ${method}`} {...{ run, method }} />;
}

function Finished({ run, method }: { run: RunRecord; method: MethodName }) {
  const [views, { names }] = [useMeasuredViews(), useViewNames()];
  const targets: PredictionTarget[] = [
    ...(run.shape.outcome ? (["outcome"] as const) : []),
    ...(views.length > 1 ? views : []),
  ];
  const [target, setTarget] = useState(run.shape.outcome ? "outcome" : targets.at(-1)!);
  const given = views.filter((view) => view !== target);
  const { dev, test } = scoredRows(run);
  const assessed = { method, names: given.map((view) => names[view]) };
  return (
    <>
      <p className="target">
        Predict{" "}
        <Select
          label="Predict"
          values={targets}
          value={target}
          onChange={setTarget}
          titleOf={(each) => (each === "outcome" ? unquoted(run.settings.outcome) : names[each])}
        />{" "}
        from {joinedByAnd(assessed.names)}.{" "}
        {!run.shape.outcome && (
          <span className="note">
            To predict a class or a number, press Edit… and give its column the role Outcome.
          </span>
        )}
      </p>
      {dev + test === 0 ? (
        <p className="card note">
          Every row was trained on, so nothing shows how good the predictions are. For that, untick the
          classical analysis and use folds.
        </p>
      ) : target === "outcome" ? (
        <OfOutcome {...assessed} />
      ) : (
        <OfView key={target} {...assessed} target={target} />
      )}
      <NewSamples key={`new ${target}`} {...{ run, method, target, given }} />
      <Clusters method={method} />
    </>
  );
}

interface AssessedProps {
  method: MethodName;
  names: Views<string>;
}

function OfOutcome({ method, names }: AssessedProps) {
  const [{ prediction } = {}, guessed] = [useEvidence(method), useAnswer("guessed", method)];
  if (!prediction) return <Judging />;
  const { outcome, classes, confusion, accuracy, rows, on } = prediction;
  return (
    <>
      <Score assessment={prediction} target={outcome} names={names} />
      {classes ? (
        <section className="card figures" aria-label="Which classes are confused" tabIndex={0}>
          <h2>Which classes are confused</h2>
          <p className="note">
            Of {formatCount(rows)} {on} rows, {formatScore(prediction, accuracy!)} are right. Balanced
            accuracy is the mean of the last column.
          </p>
          <ConfusionTable classes={classes} confusion={confusion!} />
        </section>
      ) : (
        guessed && (
          <Points
            {...{ method }}
            name={outcome}
            note={`${formatCount(guessed.truth.length)} ${on} rows.`}
            points={guessed.truth.map((truth, row) => [truth, guessed.guesses.values[row]])}
          />
        )
      )}
    </>
  );
}

function OfView({ method, names, target }: AssessedProps & { target: ViewIndex }) {
  const [prediction, name] = [useAnswer("viewPrediction", method, target), useViewNames().names[target]];
  const lacksFolds = useSession(
    ({ current, studies }) =>
      current?.crossValidation && !studies.some(({ key }) => key === current.study?.key),
  );
  if (!prediction)
    return (
      <p className="card note">
        {lacksFolds
          ? "This model was fitted to every row, and its folds are not in this browser. Train again to score these predictions."
          : "Working out the predictions…"}
      </p>
    );
  const { features, points, on } = prediction;
  return (
    <>
      <Score assessment={prediction} target={name} names={names} />
      <Points
        {...{ method, points }}
        name={`${name}, in standard deviations`}
        note={`${formatCount(points.length)} cells of ${on} rows.`}
      />
      <section className="card figures each-feature" aria-label="Each feature" tabIndex={0}>
        <h2>Each feature of {name}</h2>
        <p className="note">
          An R² of 1 is perfect, and 0 is no better than the mean.
          {features.length > MOST_FEATURES &&
            ` These are the best ${MOST_FEATURES} of ${formatCount(features.length)}.`}
        </p>
        <FigureTable
          title="R² of each feature"
          header={["Feature", "R²", "From raw features"]}
          rows={features
            .slice(0, MOST_FEATURES)
            .map(({ name, r2, raw }) => [name, fixed(r2, 2), fixed(raw, 2)])}
        />
      </section>
    </>
  );
}

function Score({
  assessment,
  target,
  names,
}: {
  assessment: Assessment;
  target: string;
  names: Views<string>;
}) {
  return (
    <section className="card figures stack" aria-label="How good the predictions are" tabIndex={0}>
      <h2>{headlineOf(assessment, target, names)}</h2>
      <p>
        {describeScore(assessment)} {describeBaselines(assessment, names).join(" ")}
      </p>
      <FigureTable {...baselinesTable(assessment, names)} />
    </section>
  );
}

interface PointsProps {
  method: MethodName;
  name: string;
  points: [number, number][];
}

function Points({ note, ...plot }: PointsProps & { note: string }) {
  return (
    <ChartCard title="Predicted against true" note={`${note} ${ON_THE_DIAGONAL}`}>
      <PointsPlot {...plot} />
    </ChartCard>
  );
}

function PointsPlot({ method, name, points }: PointsProps) {
  return use(AsTable) ? (
    <TableForm header={["True", "Predicted"]} rows={points.slice(0, MOST_FEATURES)} />
  ) : (
    <PredictedAgainstTrue {...{ name, points }} colour={METHODS[method].colour} />
  );
}
