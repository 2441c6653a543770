import { VIEWS } from "../../common/pair";
import { columnOf } from "../../math/matrix";
import { engine } from "../engine-client";
import { useExploredMethod } from "../explore/MethodChoice";
import { useAnswer } from "../explore/use-answer";
import { useOwnData } from "../own-store";
import { useSettings } from "../settings-store";
import { Strip } from "./Strip";
import { Utterance } from "./Utterance";

const COMPONENTS = 3;
const simulated = (name?: string) => engine.simulatedUtterance(name);

export default function UtteranceCard() {
  const own = useSettings(({ settings }) => settings.dataset === "own");
  const importer = useOwnData(({ loaded }) => loaded?.importer);
  return (
    <Utterance load={own && importer ? importer.utterance : simulated}>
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
      lines={VIEWS.map((view) => ({
        title: `View ${view + 1}`,
        view,
        values: columnOf(components[view], j),
      }))}
    />
  ));
}
