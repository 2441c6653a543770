import { FEWEST_MAPPED } from "../../analysis/downstream/neighbours";
import { formatCount } from "../../common/format";
import type { ViewIndex } from "../../common/views";
import { BUILT_IN, builtInOf } from "../../data/sets/registry";
import { columnOf } from "../../math/matrix";
import { inSentence, METHODS, titleOf, type MethodName } from "../../methods/registry";
import { scoredRows } from "../../run/cross-validation";
import { lab, mayInterrupt } from "../actions";
import { ChartCard } from "../chart/ChartCard";
import { Scatter } from "../chart/Scatter";
import { useSession } from "../engine-client";
import { chooseData } from "../form-store";
import { leadingSplit } from "../lab/scores";
import { useAnswer } from "./use-answer";
import { useSampleMarks } from "./use-sample-marks";
import { useViewNames } from "./use-view-names";

/** All the components as one flat map, beside the same map of the view that they came from. */
export default function SpaceMaps({ method, view }: { method: MethodName; view: ViewIndex | "shared" }) {
  const running = useSession(({ current }) => current?.status === "running");
  const dataset = useSession(({ current }) => current?.settings.dataset);
  const { titles } = useViewNames();
  const [raw, fitted] =
    view === "shared"
      ? ["All the views as they are", `${titleOf(method)}'s shared score`]
      : [`${titles[view]} as it is`, `${titles[view]} in ${inSentence(method)}'s components`];
  const suggested = dataset && builtInOf({ dataset })?.presets === "digits";
  if (running)
    return (
      <p className="card note">
        Each map takes a few seconds to draw, so they wait until the run has finished or is paused.
      </p>
    );
  return (
    <>
      <MapCard title={raw} view={view} />
      <MapCard title={fitted} {...{ method, view }} />
      <p className="note">
        UMAP puts rows side by side if they are close in all their dimensions. The colours are labels, which
        neither the model nor the map has seen. Distances between clusters mean little.{" "}
        {suggested && (
          <button className="quiet" onClick={trainOnNoisyDigits}>
            Train on noisy MNIST, where the two views share nothing but the digit's class
          </button>
        )}
      </p>
    </>
  );
}

function trainOnNoisyDigits(): void {
  if (!mayInterrupt()) return;
  chooseData(BUILT_IN["noisy-mnist"].start!);
  lab.train();
}

function MapCard({
  title,
  method,
  view,
}: {
  title: string;
  method?: MethodName;
  view: ViewIndex | "shared";
}) {
  const map = useAnswer("map", method, view);
  const rows =
    useSession(
      ({ current }) =>
        current &&
        (current.shape.outcome && leadingSplit(current) === "train"
          ? 0
          : scoredRows(current)[leadingSplit(current)]),
    ) ?? 0;
  const samples = map?.samples ?? [];
  const { key, ...shared } = useSampleMarks(
    samples,
    method ? METHODS[method].colour : view === "shared" ? "ink" : `view-${view + 1}`,
  );
  const note = map
    ? `These are ${formatCount(samples.length)} ${map.rows} rows.${map.purity === undefined ? "" : ` Of each row's nearest neighbours, ${Math.round(100 * map.purity)}% share its label.`}`
    : rows <= FEWEST_MAPPED
      ? `A map needs more than ${FEWEST_MAPPED} held-out rows.`
      : "Drawing the map…";
  return (
    <ChartCard title={title} note={note} footer={<p className="note">{key}</p>}>
      <Scatter
        {...shared}
        xs={map ? columnOf(map.places, 0) : []}
        ys={map ? columnOf(map.places, 1) : []}
        titles={["UMAP 1", "UMAP 2"]}
        summary={`A map of ${title}`}
      />
    </ChartCard>
  );
}
