import { aboveChance } from "../../analysis/verdict/chance";
import { formatCount, numberWord } from "../../common/format";
import { columnOf, type Matrix, scaled } from "../../math/matrix";
import { METHODS, methodsOf, titleOf, type MethodName } from "../../methods/registry";
import { ChartCard } from "../chart/ChartCard";
import { REACH, Scatter } from "../chart/Scatter";
import { useSession } from "../engine-client";
import { useShownRuns } from "../lab/use-shown-runs";
import { useExploredMethod } from "./MethodChoice";
import { useAnswer } from "./use-answer";
import { useEvidence } from "./use-chance";
import { useClustering } from "./use-clustering";
import { useSampleMarks } from "./use-sample-marks";
import "./Explore.css";

/** For a set whose views share only a class: the clusters as they form, and how well each method finds them. */
export default function ClusterMap({ count }: { count: number }) {
  const [method, { settings }] = [useExploredMethod(), useShownRuns()];
  const map = useAnswer("clusterMap", method, count);
  const finished = useSession(({ current }) => current?.status === "finished");
  const { key, ...marks } = useSampleMarks(map?.samples ?? [], METHODS[method].colour);
  const places = map && withinFrame(map.places);
  const Accuracy = finished ? FinalAccuracy : AccuracySoFar;
  return (
    <ChartCard
      title={`Do ${numberWord(count)} clusters form, with no labels?`}
      note={
        map ? (
          <>
            The model never sees the labels, which colour these {formatCount(map.samples.length)} {map.rows}{" "}
            rows. {key}
          </>
        ) : (
          "Press Train. The views share nothing but the digit's class."
        )
      }
      footer={
        map && (
          <p className="cluster-scores wrap">
            <span className="note">
              k-means puts in the right cluster{finished ? ", of the test rows" : ""}:
            </span>
            {methodsOf(settings).map((each) => (
              <span key={each} style={{ color: `var(--${METHODS[each].colour})` }}>
                {titleOf(each)}{" "}
                <b>
                  <Accuracy method={each} count={count} />
                </b>
              </span>
            ))}
          </p>
        )
      }
    >
      <Scatter
        {...marks}
        xs={places ? columnOf(places, 0) : []}
        ys={places ? columnOf(places, 1) : []}
        titles={[`View 1's first ${count - 1} components, projected to spread the clusters`, ""]}
        summary="View 1's components, projected so that the centres of their clusters lie on a ring"
      />
    </ChartCard>
  );
}

/** Until clusters form, the points spread far beyond the ring. This shrinks them until nearly all can be seen. */
function withinFrame(places: Matrix): Matrix {
  const distances = places.values.map(Math.abs).sort();
  return scaled(places, Math.min(1, REACH / distances[Math.floor(0.995 * distances.length)]));
}

interface AccuracyProps {
  method: MethodName;
  count: number;
}

const percent = (found?: { accuracy: number }) => (found ? `${(100 * found.accuracy).toFixed(1)}%` : "–");

function AccuracySoFar({ method, count }: AccuracyProps) {
  return percent(useAnswer("clusterMap", method, count));
}

function FinalAccuracy({ method }: AccuracyProps) {
  const [evidence, found] = [useEvidence(method), useClustering(method)];
  if (evidence && aboveChance(evidence).length === 0) return "at chance";
  return found ? percent(found) : "scoring…";
}
