import { useCallback } from "react";
import { BOTH_VIEWS } from "../../common/pair";
import { columnOf } from "../../math/matrix";
import { engine, useSession } from "../engine-client";
import { useExploredMethod } from "../explore/MethodChoice";
import { useAnswer } from "../explore/use-answer";
import { useForm } from "../form-store";
import { Strip } from "./Strip";
import { Utterance } from "./Utterance";

const COMPONENTS = 3;

export default function UtteranceCard() {
  const dataset = useForm(({ settings }) => settings.dataset);
  const files = useSession(({ loaded }) => loaded?.origin.filesKey);
  const load = useCallback((name?: string) => engine.utterance({ dataset }, name), [dataset]);
  return (
    <Utterance key={`${dataset} ${files}`} load={load}>
      {(name, seconds) => <Components {...{ name, seconds }} />}
    </Utterance>
  );
}

function Components({ name, seconds }: { name: string; seconds: number }) {
  const course = useAnswer("overTime", useExploredMethod(), name);
  if (!course) return null;
  const { split, components, seconds: times } = course;
  if (times.length === 0)
    return (
      <p className="note wide">This is a test utterance. Its components appear when the run has finished.</p>
    );
  return Array.from({ length: Math.min(COMPONENTS, components[0].cols) }, (_, j) => (
    <Strip
      key={j}
      title={`Component ${j + 1}, ${split}`}
      {...{ times, seconds }}
      lines={BOTH_VIEWS.map((view) => ({
        title: `View ${view + 1}`,
        view,
        values: columnOf(components[view], j),
      }))}
    />
  ));
}
