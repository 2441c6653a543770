import type { Sample } from "../../analysis/held-out";
import { Key } from "../../figures/Key";
import { labelColours } from "../../figures/label-colours";
import { useExplore } from "./explore-store";
import { sampleName, Samples } from "./Thumbnail";

/** What every plot of samples shares: colours by label with their key, brushing, picking and a look at each. */
export function useSampleMarks(samples: Sample[], plain: string) {
  const brushed = useExplore((state) => state.brushed);
  const { colourOf, key } = labelColours(samples, plain);
  return {
    colourOf,
    key: key.length > 0 && <Key entries={key} />,
    nameOf: (index: number) => sampleName(samples[index]),
    chosen: brushed && new Set(samples.flatMap((sample, index) => (brushed.has(sample.key) ? index : []))),
    onBrush: (indices?: Set<number>) =>
      useExplore.setState({ brushed: indices && new Set([...indices].map((index) => samples[index].key)) }),
    onPick: (index: number) => useExplore.setState({ picked: samples[index].key }),
    describe: (index: number) => <Samples samples={[samples[index]]} />,
  };
}
