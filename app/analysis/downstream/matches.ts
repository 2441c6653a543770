/** Finds the nearest partners, in the other views, of a sample or a drawing. */
import { type ViewIndex, othersThan } from "../../common/views";
import { type Matrix, pickRows } from "../../math/matrix";
import { outputsOf } from "../../models/encoder";
import { sharedScore } from "../../models/scores";
import { type Cloud, galleryOf, heldOutCloud, pooledCloud } from "../clouds";
import type { FittedMethod } from "../fitted-run";
import type { Sample } from "../held-out";
import { type Ink, type Shown, pixelsOf } from "../pictures/pixels";
import { completionOf } from "./completion";
import { distanceFor, nearest } from "./neighbours";
import { PARTNERS } from "./partner-count";

export type MatchQuery = { view: ViewIndex; key?: number } | { view: ViewIndex; drawing: Float32Array };

export interface Matches {
  /** Every sample that can be asked about. */
  gallery: Sample[];
  query?: Shown;
  partners: Shown[];
  /** If other views are images: the ink that the query's components predict for them. */
  completion?: Ink;
}

type Gallery = Omit<Cloud, "rows">;

/** If the gallery lacks the query's key, its first sample is asked about. */
export async function matchesOf(fitted: FittedMethod, query: MatchQuery): Promise<Matches> {
  const [{ view }, pixels, gallery] = [query, pixelsOf(fitted), await galleryOf(fitted)];
  async function partnersIn({ samples, components }: Gallery, point: Matrix): Promise<Shown[]> {
    const [rows] = await nearest(
      point,
      sharedScore(othersThan(components, view)),
      PARTNERS,
      distanceFor(point),
      fitted.gate,
    );
    return pixels.added(rows.map((row) => samples[row]));
  }
  if ("drawing" in query) {
    if (!query.drawing.some((ink) => ink > 0)) return { gallery: gallery.samples, partners: [] };
    const drawn = pixels.featuresOf(view, query.drawing);
    const partners = await partnersIn(gallery, outputsOf(fitted.layers[view], drawn).at(-1)!);
    return { gallery: gallery.samples, partners, completion: await completionOf(fitted, view, drawn) };
  }

  // A sample is looked up among the rows on show. The gallery lacks those of other folds, and those that repeat.
  const cloud = await heldOutCloud(fitted);
  const holds = ({ samples }: Gallery) => samples.some(({ key }) => key === query.key);
  const { samples, components } =
    (await pooledCloud(fitted)) ?? (!holds(gallery) && holds(cloud) ? cloud : gallery);
  const asked = samples.find(({ key }) => key === query.key) ?? samples[0];
  // Each fold has a model of its own, so only its own rows lie in the same space.
  const inFold = ({ fold }: Sample) => fold === asked.fold;
  const own = samples.indexOf(asked);
  // The true partner comes last, so that a tie counts against it.
  const rows = [...[...samples.keys()].filter((row) => row !== own && inFold(samples[row])), own];
  const among = {
    samples: rows.map((row) => samples[row]),
    components: components.map((scores) => pickRows(scores, rows)),
  };
  const [shown] = pixels.added([asked]);
  const picture = shown.pixels?.[view];
  return {
    gallery: samples.filter(inFold),
    query: shown,
    partners: await partnersIn(among, pickRows(components[view], [own])),
    completion: picture && (await completionOf(fitted, view, pixels.featuresOf(view, picture))),
  };
}
