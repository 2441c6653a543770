/** Answers the page's questions about one run, finished or not. Each answer is kept until the encoders change. */
import type { Gate } from "../common/gate";
import { mapPair, type Pair, type ViewIndex, VIEWS } from "../common/pair";
import type { Picture } from "../data/details";
import type { Features } from "../data/features";
import { timeIn } from "../data/speech/frames";
import { type SplitName, SPLITS } from "../data/views";
import type { Matrix } from "../math/matrix";
import { largest } from "../math/statistics";
import { type MethodName, METHODS } from "../methods/registry";
import { type Layer, outputsOf } from "../models/encoder";
import { shapeFor } from "../run/preflight";
import { classicalMethod, type Fit } from "../run/run-state";
import type { Settings } from "../run/settings-table";
import type { TestOptions } from "../statistics/rank-test";
import { Answers } from "./answers";
import { componentsAtChance } from "./verdict/chance";
import { completed, decoderOf, explainedBy } from "./downstream/completion";
import { GALLERY_ROWS, galleryOf } from "./downstream/gallery";
import {
  componentsOf,
  MOST_JUDGED_ROWS,
  type OutOfFold,
  type RowKind,
  type Sample,
  samplesOf,
  scoreRows,
} from "./held-out";
import { Pixels, type Shown } from "./pictures/pixels";
import type { Inside } from "./pictures/first-layer";
import {
  type Gallery,
  type Matches,
  matchesOfDrawing,
  matchesOfSample,
  type MatchQuery,
  type MatchContext,
} from "./downstream/matches";
import type { Coefficients, Loadings } from "./features/loadings";
import type { SpaceMap } from "./pictures/space-map";
import type { Association } from "./verdict/associations";
import type { Classification, Retrieval } from "./downstream/downstream";
import type { JudgeOptions, Verdict } from "./verdict/verdict";
import type { WhichFeatures } from "./features/which-features";
import { isRefitted, refitOf, type WholeRefit } from "./verdict/whole-sample";

export interface Cloud {
  rows: RowKind;
  samples: Shown[];
  components: Pair<Matrix>;
}

export interface Course {
  split: SplitName;
  seconds: number[];
  components: Pair<Matrix>;
}

/** While a run trains, its answers come from this many rows. Afterwards a completion is fitted to more. */
const [LIVE_ROWS, DECODER_ROWS] = [1000, 10_000];

export interface ExplorerOptions extends Omit<JudgeOptions, "gate"> {
  /** The held-out rows of all the folds, once a study that this run belongs to has them. */
  folds?(): OutOfFold | undefined;
}

/** So many standard errors above 0, a correlation of independent rows is beyond doubt, and needs no test. */
const BEYOND_DOUBT = 8;

export class Explorer {
  private readonly pixels: Pixels;
  private readonly answers = new Answers();

  constructor(
    private readonly features: Features,
    private readonly settings: Settings,
    private readonly fit: () => Fit,
    private readonly gate: Gate,
    private readonly options: ExplorerOptions = {},
  ) {
    this.pixels = new Pixels(features);
  }

  pictures(): Pair<Picture | undefined> {
    return mapPair(
      this.pixels.pictures,
      (picture, view) => picture && { ...picture, inkSign: this.pixels.sign(view) },
    );
  }

  /** Test rows stay out of sight until the run has finished. */
  private get split(): SplitName {
    const { dev, test } = this.features.data;
    return test && this.finished ? "test" : dev ? "dev" : "train";
  }

  private get finished(): boolean {
    return this.fit().state.phase === "finished";
  }

  async cloud(method: MethodName): Promise<Cloud | undefined> {
    return (await this.pooled(method)) ?? this.ownCloud(method);
  }

  private async pooled(method: MethodName): Promise<Cloud | undefined> {
    if (this.showsWhole(method)) {
      const { samples, components } = await this.refit(method);
      return { rows: "out-of-fold", samples, components };
    }
    const folds = this.options.folds?.();
    if (!folds) return undefined;
    const { samples, components } = await this.answers.remember(folds, "pooled", async () => folds.pooled());
    return components[method] && { rows: folds.on, samples, components: components[method] };
  }

  private ownCloud(method: MethodName): Promise<Cloud | undefined> {
    return this.about(method, "cloud", async (layers, split) => {
      const rows = this.features.sample(split, GALLERY_ROWS);
      return {
        rows: split,
        samples: samplesOf(this.features, split, rows),
        components: await componentsOf(layers, this.features, split, rows, this.gate),
      };
    });
  }

  withPixels(samples: Sample[]): Shown[] {
    return this.pixels.added(samples);
  }

  /** All the components of one view as a flat map or, with no method, the view itself. */
  async map(
    method: MethodName | undefined,
    view: ViewIndex,
  ): Promise<(SpaceMap & Pick<Cloud, "rows" | "samples">) | undefined> {
    const [{ split, features, gate }, { spaceMap }] = [this, await import("./pictures/space-map")];
    const rows = features.sample(split, GALLERY_ROWS);
    const samples = samplesOf(features, split, rows);
    async function mapOf(points: Matrix) {
      const map = await spaceMap(
        points,
        samples.map(({ label }) => label),
        gate,
      );
      return map && { ...map, samples, rows: split };
    }
    return method
      ? this.about(method, `map ${view}`, async () => mapOf((await this.ownCloud(method))!.components[view]))
      : this.answers.remember(this, `map ${split} ${view}`, () => mapOf(features.rows(split, view, rows)));
  }

  async inside(method: MethodName, view: ViewIndex, unit: number): Promise<Inside | undefined> {
    const [layers, { insideOf }] = [this.fit().encoders[method], await import("./pictures/first-layer")];
    return layers && insideOf(layers[view], this.features, this.split, view, unit, this.gate);
  }

  /** The share of the other view's held-out variance that a completion from `view` explains. */
  explained(method: MethodName, view: ViewIndex, rows = LIVE_ROWS): Promise<number | undefined> {
    return this.about(method, `explained ${view} ${rows}`, async (layers, split) =>
      explainedBy(
        (await this.decoder(method, view))!,
        { layers: layers[view], features: this.features, view, gate: this.gate },
        split,
        rows,
      ),
    );
  }

  private decoder(method: MethodName, view: ViewIndex): Promise<Matrix | undefined> {
    const { features, gate, finished } = this;
    return this.about(method, `decoder ${view}`, (layers) =>
      decoderOf({ layers: layers[view], features, view, gate }, finished ? DECODER_ROWS : LIVE_ROWS),
    );
  }

  private async completion(
    method: MethodName,
    view: ViewIndex,
    features: Matrix,
  ): Promise<Float32Array | undefined> {
    if (!this.pixels.pictures[1 - view]) return undefined;
    const [layers, decoder] = [this.fit().encoders[method]![view], await this.decoder(method, view)];
    return this.pixels.ofFeatures(VIEWS[1 - view], completed(decoder!, outputsOf(layers, features).at(-1)!));
  }

  /** An utterance's frames, with the split that it fell in. */
  overTime(method: MethodName, utterance: string): Promise<Course | undefined> {
    return this.about(method, `over time ${utterance}`, async (layers) => {
      for (const split of SPLITS) {
        const times = this.features.data.details?.rows[split]?.ids?.map((id) => timeIn(utterance, id)) ?? [];
        const rows = [...times.keys()].filter((row) => times[row] !== undefined);
        if (rows.length === 0) continue;
        const hidden = split === "test" && !this.finished;
        const components = await componentsOf(layers, this.features, split, hidden ? [] : rows, this.gate);
        return { split, seconds: hidden ? [] : rows.map((row) => times[row]!), components };
      }
    });
  }

  meaning(method: MethodName): Promise<Loadings | undefined> {
    return this.about(method, "meaning", async (layers) => ({
      names: mapPair(this.features.preparations, ({ names }) => names),
      loadings: await (
        await import("./features/loadings")
      ).loadingsOf(layers, this.features, this.gate, this.finished ? Infinity : LIVE_ROWS),
    }));
  }

  /** Puts a question to the method's `WhichFeatures`. Undefined until the run has finished. */
  async ofFeatures<Name extends keyof WhichFeatures>(
    method: MethodName,
    name: Name,
    ...args: Parameters<WhichFeatures[Name]>
  ): Promise<Awaited<ReturnType<WhichFeatures[Name]>> | undefined> {
    if (!this.finished) return undefined;
    const { features, settings, gate } = this;
    const which = await this.about(method, "features", async (layers, split) => {
      const fitted = {
        method,
        layers,
        features,
        settings,
        gate,
        details: this.fit().state.details[method] ?? {},
      };
      return new (await import("./features/which-features")).WhichFeatures(
        fitted,
        (await this.meaning(method))!,
        split,
      );
    });
    return which && Reflect.apply(which[name], which, args);
  }

  async matches(method: MethodName, query: MatchQuery): Promise<Matches | undefined> {
    const found = await this.gallery(method);
    if (!found) return undefined;
    const { view } = query;
    const search: MatchContext = {
      view,
      pixels: this.pixels,
      gate: this.gate,
      complete: (features) => this.completion(method, view, features),
    };
    if ("drawing" in query) return matchesOfDrawing(query.drawing, found.layers[view], found, search);
    // A sample is looked up among the rows on show. The gallery lacks those of other folds, and those that repeat.
    const cloud = (await this.cloud(method))!;
    const holds = ({ samples }: Gallery) => samples.some(({ key }) => key === query.key);
    const shown = (await this.pooled(method)) || (!holds(found) && holds(cloud)) ? cloud : found;
    return matchesOfSample(query.key, shown, search);
  }

  retrieval(method: MethodName): Promise<Retrieval | undefined> {
    return this.about(method, "retrieval", async (layers, split) => {
      const { outputRecalls, rawRecalls, retrievalOf } = await import("./downstream/downstream");
      const { rows, components } = (await this.gallery(method))!;
      const raw = await this.answers.remember(this, `raw ${split}`, () =>
        rawRecalls(this.features, split, rows, this.gate),
      );
      if (split === "train") return undefined;
      const [retrieval, kind] = [
        await retrievalOf(components, raw, this.gate),
        METHODS[method].alignedOutputs?.(this.settings),
      ];
      return kind
        ? { ...retrieval, outputs: await outputRecalls(layers, kind, this.features, split, rows, this.gate) }
        : retrieval;
    });
  }

  classification(method: MethodName): Promise<Classification | undefined> {
    return this.about(method, "classification", async (layers, split) =>
      (await import("./downstream/downstream")).classificationOf(layers, this.features, split, this.gate),
    );
  }

  async coefficients(): Promise<Pair<Coefficients> | undefined> {
    const method = classicalMethod(this.fit().state);
    return (
      method &&
      this.about(method, "coefficients", async (layers) =>
        (await import("./features/loadings")).coefficientsOf(layers, this.features),
      )
    );
  }

  /** Whether any method has rows to be judged on. */
  canJudge(): boolean {
    const methods = Object.keys(this.fit().encoders) as MethodName[];
    return methods.some((method) => this.split !== "train" || isRefitted(method, this.features));
  }

  /** A row that is in no group counts as one. */
  devGroups(): number {
    const groups = this.features.data.details?.rows.dev?.groups;
    return groups ? new Set(groups).size : this.features.count("dev");
  }

  /** Undefined until the run has finished, and where it cannot be judged. */
  async verdict(): Promise<Verdict | undefined> {
    const { caseOf, judge } = await import("./verdict/verdict");
    const [{ split, features, settings, gate }, { encoders }] = [this, this.fit()];
    const judged = caseOf(settings, encoders, features, gate);
    const refitted = Object.keys(judged.refits!) as MethodName[];
    if (!this.finished || !this.canJudge()) return undefined;
    return this.answers.remember(this, "verdict", async () => {
      this.options.onProgress?.(0);
      const rows = features.sample(split, MOST_JUDGED_ROWS);
      const heldOut =
        split === "train"
          ? undefined
          : { ...(await scoreRows(encoders, features, split, rows, gate)), on: split };
      const refits = Object.fromEntries(
        refitted.map((method) => [method, (pass: TestOptions["pass"]) => this.refit(method, pass)]),
      );
      return judge({ ...judged, heldOut, refits }, { ...this.options, gate });
    });
  }

  /** The components, counted from 0, that the verdict cannot tell from chance. */
  async atChance(method: MethodName): Promise<number[] | undefined> {
    const [scores, { details }] = [this.fit().state.scores[method]?.[this.split], this.features.data];
    if (!this.finished || !scores) return undefined;
    const rows = shapeFor(this.settings)?.rows[this.split];
    if (!details?.design && rows && Math.min(...scores) > BEYOND_DOUBT / Math.sqrt(rows)) return [];
    const evidence = (await this.verdict())?.methods.find((each) => each.method === method);
    return evidence && componentsAtChance(evidence);
  }

  /** The two components to look at first: those that are strongest on dev rows, unless every row has a say. */
  leading(method: MethodName): number[] {
    const dev = this.fit().state.scores[method]?.dev;
    return dev && this.finished && !isRefitted(method, this.features)
      ? largest(Float64Array.from(dev), 2)
      : [0, 1];
  }

  associations(method: MethodName): Promise<Association[] | undefined> {
    return this.about(method, "tracks", async (layers) =>
      (await import("./verdict/associations")).associationsOf(
        layers,
        this.features,
        !this.finished,
        this.gate,
      ),
    );
  }

  /** The classical analysis holds no rows out, and plots its own fit, as textbooks do. */
  private showsWhole(method: MethodName): boolean {
    return (
      this.finished &&
      this.split !== "train" &&
      Boolean(this.fit().encoders[method]) &&
      isRefitted(method, this.features)
    );
  }

  private refit(method: MethodName, pass?: TestOptions["pass"]): Promise<WholeRefit> {
    const [{ features, settings, gate }, layers] = [this, this.fit().encoders[method]!];
    return this.answers.remember(layers, "refit", () =>
      refitOf(method, { features, settings, layers }, gate, pass),
    );
  }

  private gallery(method: MethodName) {
    return this.about(method, "gallery", async (layers, split) => {
      const rows = await this.answers.remember(this, `gallery ${split}`, async () =>
        galleryOf(this.features, split),
      );
      const cloud = await this.ownCloud(method);
      // Unless some rows repeat, the cloud has done the work.
      const same = cloud?.rows === split && cloud.samples.length === rows.length;
      const components = same
        ? cloud.components
        : await componentsOf(layers, this.features, split, rows, this.gate);
      return { rows, layers, components, samples: samplesOf(this.features, split, rows) };
    });
  }

  private async about<T>(
    method: MethodName,
    question: string,
    answer: (layers: Pair<Layer[]>, split: SplitName) => Promise<T>,
  ): Promise<T | undefined> {
    const [layers, { split, finished }] = [this.fit().encoders[method], this];
    return layers && this.answers.remember(layers, `${question} ${finished}`, () => answer(layers, split));
  }
}
