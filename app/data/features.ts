/** A data set's rows as the features that encoders take. */
import { viewsUpTo, type ViewIndex, type Views } from "../common/views";
import { pickRows, scaleColumns, transpose, zeros, type Matrix } from "../math/matrix";
import { times, timesTranspose } from "../math/products";
import type { Dataset } from "./dataset";
import { viewKeys } from "./named-views";
import type { OutcomeDetails } from "./outcome";
import { withOutcomeView } from "./outcome-view";
import { untransform, type Preprocessor } from "./preprocessing/preprocessor";
import { fitScaling, spreadsOf, writeScaled, type Input, type Scaling } from "./scaling";
import { VIEW_SLOTS } from "./slots";
import { unnamed } from "./view-names";
import { evenlySpaced, mapSplits, SPLITS, type BySplit, type SplitName, type View } from "./views";

/** A split of a series is cut into this many. */
const STRETCHES = 10;

export class Features {
  /** What the models train on. */
  readonly inputs: BySplit<Views<Input>>;
  readonly preprocessors: Views<Preprocessor>;
  private withOutcome: Features | undefined;

  /** Scalings are given when the data is only a part of what a run was trained on. */
  constructor(
    readonly data: Dataset,
    scalings: Views<Scaling> = data.train.map(fitScaling),
  ) {
    this.inputs = mapSplits(data, (views) => views.map((view, v) => ({ view, scaling: scalings[v] })));
    this.preprocessors = data.train.map(({ cols }, view) => {
      const positions = [...Array(cols).keys()];
      const names = positions.map((col) => `column ${col + 1}`);
      const columns = { table: VIEW_SLOTS[view], names, positions, tableCols: cols } as const;
      return (
        data.details?.views[view].preprocessor ?? {
          ...scalings[view],
          ...columns,
          ids: [],
          transform: "none",
        }
      );
    });
  }

  /** The inputs, held within so many training standard deviations. 0 leaves them as they are. Views that are `wanted` whole come without their basis. */
  clipped(deviations: number, wanted: (view: ViewIndex) => boolean): BySplit<Views<Input>> {
    const scalings = this.views.map((view) =>
      wanted(view) && this.data.details?.views[view].basis ? fitScaling(this.whole.train[view]) : undefined,
    );
    const all = mapSplits(this.inputs, (inputs, split) =>
      inputs.map((input, view) =>
        scalings[view] ? { view: this.whole[split]![view], scaling: scalings[view] } : input,
      ),
    );
    if (deviations === 0) return all;
    const limits = all.train.map((input) => spreadsOf(input).map((spread) => deviations * spread));
    return mapSplits(all, (inputs) => inputs.map((input, view) => ({ ...input, limits: limits[view] })));
  }

  /** What to call each view in a sentence. */
  get names(): Views<string> {
    return this.data.details?.names ?? this.views.map(unnamed);
  }

  /** What the JSON and CSV headers call each view. */
  get keys(): Views<string> {
    return this.data.details?.keys ?? viewKeys({ view: [] });
  }

  get views(): Views<ViewIndex> {
    return viewsUpTo(this.data.train.length);
  }

  get outcome(): OutcomeDetails | undefined {
    return this.data.details?.outcome;
  }

  /** The views, less an outcome that stands as one. */
  get measured(): Views<ViewIndex> {
    return this.outcome?.isView ? this.views.slice(0, -1) : this.views;
  }

  /** What a method is fitted to: the same rows, with any outcome as their last view. */
  get guided(): Features {
    return !this.outcome || this.outcome.isView
      ? this
      : (this.withOutcome ??= new Features(withOutcomeView(this.data)));
  }

  count(split: SplitName): number {
    return this.data[split]?.[0].rows ?? 0;
  }

  /** The views before a wide one was turned into the directions that its rows span. */
  get whole(): BySplit<Views<View>> {
    return this.data.details?.whole ?? this.data;
  }

  rows(split: SplitName, view: ViewIndex, chosen: ArrayLike<number>): Matrix {
    const { basis } = this.data.details?.views[view] ?? {};
    if (basis && !this.partOf(view)) return pickRows(this.whole[split]![view], chosen);
    const rows = this.coordinates(split, view, chosen);
    return basis ? times(rows, basis) : rows;
  }

  /** If only a view's principal components are at hand: the share of each feature's standard deviation that they hold. */
  partOf(view: ViewIndex): Float64Array | undefined {
    const { retained, picture } = this.data.details?.views[view] ?? {};
    return picture?.isWhole ? undefined : retained;
  }

  /** What the covariates explain of these rows, as features or along principal components. Undefined without covariates. */
  explained(
    split: SplitName,
    view: ViewIndex,
    chosen: number[],
    alongComponents = false,
  ): Matrix | undefined {
    const [{ covariates, factor }, details] = [this.preprocessors[view], this.data.details];
    if (!covariates || !details?.design) return undefined;
    const { basis } = details.views[view];
    const effects = scaleColumns(transpose(covariates.coefficients), factor);
    const keys = chosen.map((row) => details.rows[split]!.keys[row]);
    const terms = pickRows(details.design.terms, keys);
    if (!basis || !this.partOf(view)) return times(terms, effects);
    const along = times(terms, timesTranspose(effects, basis));
    return alongComponents ? along : times(along, basis);
  }

  /** Rows as the models see them: along the view's basis, if it has one. */
  private coordinates(split: SplitName, view: ViewIndex, chosen: ArrayLike<number>): Matrix {
    const input = this.inputs[split]![view];
    const { cols } = input.view;
    const rows = zeros(chosen.length, cols);
    for (let i = 0; i < chosen.length; i++)
      writeScaled(input, chosen[i], 1, rows.values.subarray(i * cols), cols);
    return rows;
  }

  /** A number for each row, shared by the rows that must stay together when some are held out: a group, or a stretch of a series. */
  units(split: SplitName): number[] {
    const { rows, design } = this.data.details ?? {};
    const [count, place] = [this.count(split), SPLITS.indexOf(split)];
    if (design?.time && !design.grouped)
      return Array.from(
        { length: count },
        (_, row) => place * STRETCHES + Math.floor((STRETCHES * row) / count),
      );
    return rows?.[split]?.groups ?? Array.from({ length: count }, (_, row) => SPLITS.length * row + place);
  }

  unscaled(view: ViewIndex, features: Matrix): Matrix {
    return untransform(this.preprocessors[view], features);
  }

  /** Up to `most` rows of a split, evenly spaced. */
  sample(split: SplitName, most: number): number[] {
    return evenlySpaced(this.count(split), most);
  }

  nameOf(split: SplitName, row: number): string {
    const details = this.data.details?.rows[split];
    return details?.ids?.[row] ?? `${split} row ${row + 1}`;
  }
}
