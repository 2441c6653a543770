import {
  baselinesTable,
  describeBaselines,
  describeClustering,
  describeScore,
} from "../analysis/prediction/prediction-words";
import { formatCount } from "../common/format";
import { measuredOf } from "../data/dataset";
import { FigureTable } from "../figures/FigureTable";
import { ConfusionTable, ON_THE_DIAGONAL, PredictedAgainstTrue } from "../figures/PredictionFigures";
import { METHODS } from "../methods/registry";
import { Figure } from "./Figure";
import type { Contents } from "./gather";

export function ReportPrediction({ run, method, evidence, guessed, clustering, facts }: Contents) {
  const [prediction, names] = [evidence?.prediction, measuredOf(facts.meaning.viewNames, run.shape)];
  if (!prediction && !clustering) return null;
  return (
    <>
      <h2>Prediction</h2>
      {prediction && (
        <>
          <p>
            {describeScore(prediction)} {describeBaselines(prediction, names).join(" ")}
          </p>
          <div className="figures">
            {prediction.classes ? (
              <div>
                <ConfusionTable classes={prediction.classes} confusion={prediction.confusion!} />
              </div>
            ) : (
              guessed && (
                <Figure
                  name="prediction"
                  caption={`The outcome in ${formatCount(guessed.truth.length)} ${prediction.on} rows. ${ON_THE_DIAGONAL}`}
                >
                  <PredictedAgainstTrue
                    name={prediction.outcome}
                    points={guessed.truth.map((truth, row) => [truth, guessed.guesses.values[row]])}
                    colour={METHODS[method].colour}
                  />
                </Figure>
              )
            )}
            <div>
              <FigureTable {...baselinesTable(prediction, names)} />
            </div>
          </div>
        </>
      )}
      {clustering && <p>{describeClustering(clustering, names[0])}</p>}
    </>
  );
}
