import { useMemo } from "react";
import { BOTH_VIEWS, type Pair, mapPair } from "../../common/pair";
import { twoOf } from "../../common/views";
import type { Dataset } from "../../data/dataset";
import type { Matrix } from "../../math/matrix";
import { type MethodName, inSentence } from "../../methods/registry";
import { outputsOf } from "../../models/encoder";
import type { DemoState } from "../use-demo";
import { CloudMap } from "./CloudMap";
import { fieldOf, probesFor } from "./field";

const REACH = 3.7;

interface SolvedMapsProps {
  data: Dataset;
  done: DemoState["done"];
  method: MethodName;
}

/** For the lessons: both clouds, each over the map of what a method made of it. */
export function SolvedMaps({ data, done, method }: SolvedMapsProps) {
  // The last result stays on show with its own points, until the next is ready.
  const views = twoOf((done?.data ?? data).train) as Pair<Matrix>;
  const encoders = done?.encoders[method];
  const fields = useMemo(
    () =>
      encoders &&
      mapPair(twoOf(encoders), (layers, view) =>
        fieldOf(outputsOf(layers, probesFor(views[view], REACH)).at(-1)!, 0),
      ),
    [encoders, views],
  );
  return BOTH_VIEWS.map((view) => (
    <section key={view} className="card panel solved column" aria-label={`View ${view + 1}`}>
      <h3>View {view + 1}</h3>
      <CloudMap
        points={views[view]}
        reach={REACH}
        cells={fields?.[view].cells}
        values={fields?.[1 - view].points}
        summary={`View ${view + 1}'s points, over a map of ${inSentence(method)}'s output`}
      />
      <p className="note">
        The background is {inSentence(method)}'s output. Each dot has its partner's colour.
      </p>
    </section>
  ));
}
