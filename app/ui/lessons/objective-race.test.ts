import { expect, test } from "vitest";
import { host } from "../../../tests/backends";
import { openCpu } from "../../backend/cpu/cpu-backend";
import { Features } from "../../data/features";
import { centred, squaredLengths, sum } from "../../math/matrix";
import { resolveSettings } from "../../run/choices";
import { Run } from "../../run/run";
import {
  BATCHES,
  choicesOfRacer,
  measuresOf,
  mixtures,
  alignedOutputs,
  RACERS,
  winnerOn,
} from "./objective-race";

async function race(batch) {
  const [data, backend, results] = [mixtures(), await openCpu(host), []];
  for (const objective of RACERS) {
    const run = new Run(resolveSettings(choicesOfRacer(objective, batch)), new Features(data), backend);
    while (!run.finished) await run.advance();
    run.dispose();
    const outputs = alignedOutputs(data, run.fit.encoders.dcca);
    results.push({
      ...measuresOf(outputs, run.state.scores.dcca.dev),
      variance: sum(squaredLengths(centred(outputs[0]))) / 400,
    });
  }
  backend.close();
  return results;
}

test(
  "each objective wins on its own measure, agreement collapses, and small batches hurt whitening most",
  { tags: "slow" },
  async () => {
    const [small, large] = [await race(BATCHES[0]), await race(BATCHES.at(-1))];
    expect(RACERS.map((measure) => winnerOn(measure, large))).toEqual([0, 1, 2, 3]);
    expect(large.map(({ variance }) => variance < 0.02)).toEqual([true, false, false, false]);
    const falls = [1, 2, 3].map((racer) => large[racer]["trace-norm"] - small[racer]["trace-norm"]);
    expect(falls[0]).toBeGreaterThan(Math.max(0.3, falls[1], falls[2]));
  },
);
