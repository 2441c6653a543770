/** The lessons' short runs. They go beside the Lab's run, and are neither stored nor listed. */
import { ANALYSES } from "../../analysis/analyses";
import type { Verdict } from "../../analysis/verdict/verdict";
import type { Backend } from "../../backend/backend";
import { loadingCode } from "../../common/errors";
import { Gate } from "../../common/gate";
import type { Views } from "../../common/views";
import type { Dataset } from "../../data/dataset";
import type { Mnist } from "../../data/mnist/mnist";
import type { Preprocessor } from "../../data/preprocessing/preprocessor";
import { builtInOf } from "../../data/sets/registry";
import type { Simulation } from "../../data/simulated/false-links";
import type { Layer } from "../../models/encoder";
import type { Scores } from "../../models/scores";
import { resolveSettings, type Choices } from "../../run/choices";
import { featuresFor } from "../../run/features-for";
import { Run } from "../../run/run";
import type { Fit, RunState } from "../../run/run-state";
import type { Settings } from "../../run/settings-table";
import { throttle } from "../session/throttle";

/** The run's own method, as it stood after some iteration. */
export interface Frame {
  layers: Views<Layer[]>;
  scores: Scores;
}

export interface Demo extends Pick<Fit, "state" | "encoders"> {
  /** If asked for: one for the starting weights, and one for each iteration. */
  frames: Frame[];
  preprocessors: Views<Preprocessor>;
}

export class Demos {
  private readonly gates = new Map<number, Gate>();

  constructor(
    private readonly mnist: Mnist,
    private readonly backend: () => Promise<Backend>,
  ) {}

  stop(id: number): void {
    this.gates.get(id)?.abort();
  }

  /** Takes simulated files through the lab's own preparation and verdict, as if they had been dropped on the page. */
  async judge(simulation: Simulation, choices: Choices): Promise<Verdict> {
    const [{ Preparer }, { tablesOfSimulation }] = await loadingCode(
      Promise.all([import("../../run/preparer"), import("../../data/simulated/false-links")]),
      "this lesson",
    );
    const { data, summary } = await new Preparer(async () => tablesOfSimulation(simulation)).rows(choices, {
      methodAlone: true,
    });
    const settings = resolveSettings({ ...choices, dataset: "own" }, summary);
    const [features, gate] = [featuresFor(data, settings), new Gate()];
    const run = new Run(settings, features, await this.backend(), { gate });
    try {
      while (!run.finished) await run.advance();
    } finally {
      run.dispose();
    }
    return (await ANALYSES.verdict({ features, settings, fit: run.fit, gate, cache: new WeakMap() }))!;
  }

  /** Undefined if it is stopped. */
  async run(
    id: number,
    settings: Settings,
    given: Dataset | undefined,
    withFrames: boolean,
    onProgress: (sofar: Demo) => void,
  ): Promise<Demo | undefined> {
    const gate = new Gate();
    this.gates.set(id, gate);
    let run: Run | undefined;
    try {
      const [data, backend] = await Promise.all([
        given ?? builtInOf(settings)!.load(settings, this.mnist),
        this.backend(),
      ]);
      const [features, frames] = [featuresFor(data, settings), [] as Frame[]];
      const sofar = (): Demo => ({ ...run!.fit, frames, preprocessors: features.preprocessors });
      const tell = throttle<void>(() => this.gates.has(id) && onProgress(sofar()), 250);
      function onChange({ iteration, scores: { [settings.method]: scores } }: RunState) {
        const layers = run!.fit.encoders[settings.method];
        if (withFrames && layers && scores && layers !== frames.at(-1)?.layers)
          frames[iteration] = { layers, scores };
        tell();
      }
      run = new Run(settings, features, backend, { baselines: true, gate, onChange });
      while (!run.finished) {
        await gate.pass();
        await run.advance({ score: () => withFrames });
      }
      return sofar();
    } catch (error) {
      if (!gate.signal.aborted) throw error;
    } finally {
      run?.dispose();
      this.gates.delete(id);
    }
  }
}
