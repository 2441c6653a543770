/** Finds the nearest partners, in the other view, of a sample or a drawing. */
import type { Gate } from "../../common/gate";
import { mapPair, type Pair, type ViewIndex } from "../../common/pair";
import { type Matrix, pickRows } from "../../math/matrix";
import { type Layer, outputsOf } from "../../models/encoder";
import type { Sample } from "../held-out";
import type { Pixels, Shown } from "../pictures/pixels";
import { distanceFor, nearest } from "./neighbours";

export type MatchQuery = { view: ViewIndex; key?: number } | { view: ViewIndex; drawing: Float32Array };

export interface Matches {
  /** Every sample that can be asked about. */
  gallery: Sample[];
  query?: Shown;
  partners: Shown[];
  /** If the other view is an image: the ink that the query's components predict for it. */
  completion?: Float32Array;
}

export interface Gallery {
  samples: Shown[];
  components: Pair<Matrix>;
}

export interface MatchContext {
  /** The view that the query is in. */
  view: ViewIndex;
  pixels: Pixels;
  gate: Gate;
  complete(features: Matrix): Promise<Matches["completion"]>;
}

const PARTNERS = 6;

export async function matchesOfDrawing(
  drawing: Float32Array,
  layers: Layer[],
  gallery: Gallery,
  search: MatchContext,
): Promise<Matches> {
  if (!drawing.some((ink) => ink > 0)) return { gallery: gallery.samples, partners: [] };
  const drawn = search.pixels.featuresOf(search.view, drawing);
  const [completion, partners] = await Promise.all([
    search.complete(drawn),
    partnersOf(outputsOf(layers, drawn).at(-1)!, gallery, search),
  ]);
  return { gallery: gallery.samples, partners, completion };
}

/** If the gallery lacks the `key`, its first sample is asked about. */
export async function matchesOfSample(
  key: number | undefined,
  { samples, components }: Gallery,
  search: MatchContext,
): Promise<Matches> {
  const { view, pixels } = search;
  const asked = samples.find((sample) => sample.key === key) ?? samples[0];
  // Each fold has a model of its own, so only its own rows lie in the same space.
  const rows = [...samples.keys()].filter((row) => samples[row].fold === asked.fold);
  const among = {
    samples: rows.map((row) => samples[row]),
    components: mapPair(components, (scores) => pickRows(scores, rows)),
  };
  const point = pickRows(among.components[view], [among.samples.indexOf(asked)]);
  const [query] = pixels.added([asked]);
  const ink = query.pixels?.[view];
  return {
    gallery: among.samples,
    query,
    partners: await partnersOf(point, among, search),
    completion: ink && (await search.complete(pixels.featuresOf(view, ink))),
  };
}

async function partnersOf(
  point: Matrix,
  { samples, components }: Gallery,
  { view, pixels, gate }: MatchContext,
): Promise<Shown[]> {
  const [rows] = await nearest(point, components[1 - view], PARTNERS, distanceFor(point), gate);
  return pixels.added(rows.map((row) => samples[row]));
}
