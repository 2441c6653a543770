import { Gate } from "../../common/gate";
import { mapPair, type Pair, type ViewIndex } from "../../common/pair";
import type { SplitName } from "../../data/views";
import { columnOf } from "../../math/matrix";
import { METHODS } from "../../methods/registry";
import { encode } from "../../models/encoder";
import type { RunState } from "../../run/run-state";
import type { FittedMethod } from "../fitted-method";
import { GALLERY_ROWS } from "../downstream/gallery";
import type { HeatMap } from "./heat-map";
import { curveOfFeature, type Importance, importanceOf } from "./importance";
import type { Loadings } from "./loadings";
import type { MethodsParagraph } from "../methods-text";
import { type Stability, stabilityOf } from "./stability";

/** Answers "which features carry it?" for one method of a finished run. The slow part can be watched and cancelled. */

export interface FeatureFindings {
  stability?: Stability;
  importance?: Importance;
  /** Why there is neither. */
  whyNot?: string;
}

export class WhichFeatures {
  private share = 0;
  private search: { gate: Gate; findings: Promise<FeatureFindings> } | undefined;
  private found: FeatureFindings | undefined;

  /** `heldOut` is "train" if no rows are. */
  constructor(
    private readonly fitted: FittedMethod,
    private readonly meaning: Loadings,
    private readonly heldOut: SplitName,
  ) {}

  /** Stability for a method that can be refitted, and importance for any other. Undefined if it is cancelled. */
  async findings(onProgress?: (share: number) => void): Promise<FeatureFindings | undefined> {
    const { gate, findings } = (this.search ??= this.start(onProgress));
    try {
      return (this.found = await findings);
    } catch (error) {
      if (this.search?.gate === gate) this.search = undefined;
      if (!gate.signal.aborted || this.fitted.gate.signal.aborted) throw error;
    }
  }

  /** From 0 to 1. */
  progress(): number {
    return this.share;
  }

  cancel(): void {
    if (this.found) return;
    this.search?.gate.abort();
    this.search = undefined;
  }

  /** For each view and component, the features that the method kept, if it selects any. */
  kept(): Pair<number[][]> | undefined {
    const { method, layers } = this.fitted;
    const { selection } = METHODS[method];
    return selection && mapPair(layers, selection);
  }

  /** The features are led by their importance once that is known, and otherwise by being kept, and then by their loadings. */
  async heatMap(components: number[]): Promise<HeatMap> {
    const [kept, { found, meaning }] = [this.kept(), this];
    const strengths =
      found?.importance?.falls ??
      mapPair(meaning.loadings, ({ rows, cols, values }, view) => {
        const sizes = { rows, cols, values: values.map(Math.abs) };
        kept?.[view].forEach((places, j) => places.forEach((place) => sizes.values[place * cols + j]++));
        return sizes;
      });
    return (await import("./heat-map")).heatMapOf(this.fitted.features, strengths, components);
  }

  async methods(state: RunState): Promise<MethodsParagraph> {
    return (await import("../methods-text")).methodsParagraph(this.fitted, state);
  }

  /** On held-out rows. */
  async curve(view: ViewIndex, feature: number, component: number): Promise<[number, number][]> {
    const [{ features, layers, gate }, values] = [this.fitted, [] as number[]];
    const components = await encode(
      layers[view],
      features.sample(this.heldOut, GALLERY_ROWS),
      (chunk) => {
        const rows = features.rows(this.heldOut, view, chunk);
        values.push(...columnOf(rows, feature));
        return rows;
      },
      gate,
    );
    return curveOfFeature(Float64Array.from(values), columnOf(components, component));
  }

  private start(onProgress?: (share: number) => void) {
    const fitted = { ...this.fitted, gate: new Gate() };
    this.fitted.gate.signal.addEventListener("abort", () => fitted.gate.abort(), { once: true });
    this.share = 0;
    const tell = (share: number) => {
      this.share = share;
      onProgress?.(share);
    };
    const find = async (): Promise<FeatureFindings> => {
      if (METHODS[fitted.method].parts) {
        const stability = await stabilityOf(fitted, this.meaning.loadings, tell);
        return typeof stability === "string" ? { whyNot: stability } : { stability };
      }
      return this.heldOut === "train"
        ? { whyNot: "Importance is measured on held-out rows, and this run has none." }
        : { importance: await importanceOf(fitted, this.heldOut, tell) };
    };
    return { gate: fitted.gate, findings: find() };
  }
}
