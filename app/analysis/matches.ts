/** Finds the nearest partners, in the other view, of a sample or a drawing. */
import type { Gate } from "../common/gate";
import { mapPair, type Pair, type ViewIndex } from "../common/pair";
import { type Matrix, pickRows } from "../math/matrix";
import { type Layer, outputsOf } from "../models/encoder";
import type { Sample } from "./held-out";
import type { Inks, Shown } from "./inks";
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

export interface Search {
  /** The view that the query is in. */
  view: ViewIndex;
  inks: Inks;
  gate: Gate;
  complete(features: Matrix): Promise<Matches["completion"]>;
}

const PARTNERS = 6;

export async function matchesOfDrawing(
  drawing: Float32Array,
  layers: Layer[],
  gallery: Gallery,
  search: Search,
): Promise<Matches> {
  if (!drawing.some((ink) => ink > 0)) return { gallery: gallery.samples, partners: [] };
  const drawn = search.inks.featuresOf(search.view, drawing);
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
  search: Search,
): Promise<Matches> {
  const { view, inks } = search;
  const asked = samples.find((sample) => sample.key === key) ?? samples[0];
  // Each fold has a model of its own, so only its own rows lie in the same space.
  const rows = [...samples.keys()].filter((row) => samples[row].fold === asked.fold);
  const among = {
    samples: rows.map((row) => samples[row]),
    components: mapPair(components, (own) => pickRows(own, rows)),
  };
  const point = pickRows(among.components[view], [among.samples.indexOf(asked)]);
  const [query] = inks.added([asked]);
  const ink = query.inks?.[view];
  return {
    gallery: among.samples,
    query,
    partners: await partnersOf(point, among, search),
    completion: ink && (await search.complete(inks.featuresOf(view, ink))),
  };
}

async function partnersOf(
  point: Matrix,
  { samples, components }: Gallery,
  { view, inks, gate }: Search,
): Promise<Shown[]> {
  const [rows] = await nearest(point, components[1 - view], PARTNERS, distanceFor(point), gate);
  return inks.added(rows.map((row) => samples[row]));
}
