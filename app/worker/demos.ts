/** The lessons' short runs. They go beside the Lab's run, and are neither stored nor listed. */
import { Explorer } from "../analysis/explorer";
import type { Verdict } from "../analysis/verdict";
import type { Backend } from "../backend/backend";
import { Gate } from "../common/gate";
import type { Pair } from "../common/pair";
import type { Dataset } from "../data/dataset";
import type { Preparation } from "../data/details";
import type { Mnist } from "../data/mnist";
import type { Simulation } from "../data/own/simulations";
import { builtInOf } from "../data/sets/registry";
import type { Layer } from "../models/encoder";
import { type Choices, resolveSettings } from "../run/choices";
import { featuresFor } from "../run/features-for";
import type { Report } from "../run/report";
import { Run } from "../run/run";
import type { Settings } from "../run/settings-table";
import { throttle } from "./throttle";

export interface Demo {
  report: Report;
  /** If asked for: the two networks, without their final projection, after each iteration. */
  frames: Pair<Layer[]>[];
  preparations: Pair<Preparation>;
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
    const [{ Preparer }, { tablesOfSimulation }] = await Promise.all([
      import("../run/preparer"),
      import("../data/own/simulations"),
    ]);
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
    return (await new Explorer(features, settings, () => run.state, gate).verdict())!;
  }

  /** Undefined if it is stopped. */
  async run(
    id: number,
    settings: Settings,
    given: Dataset | undefined,
    withFrames: boolean,
    onReport: (report: Report) => void,
  ): Promise<Demo | undefined> {
    const gate = new Gate();
    this.gates.set(id, gate);
    let run: Run | undefined;
    try {
      const [data, backend] = await Promise.all([
        given ?? builtInOf(settings)!.load(settings, this.mnist),
        this.backend(),
      ]);
      const [features, frames, tell] = [
        featuresFor(data, settings),
        [] as Demo["frames"],
        throttle(onReport, 250),
      ];
      run = new Run(settings, features, backend, {
        baselines: true,
        gate,
        onChange: (report) => tell(report, false),
      });
      while (!run.finished) {
        await gate.pass();
        await run.advance({ score: () => withFrames });
        const networks = withFrames && run.state.encoders[settings.method];
        if (networks) frames.push([networks[0].slice(0, -1), networks[1].slice(0, -1)]);
      }
      return { report: run.report, frames, preparations: features.preparations };
    } catch (error) {
      if (!gate.signal.aborted) throw error;
    } finally {
      run?.dispose();
      this.gates.delete(id);
    }
  }
}
