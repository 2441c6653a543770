/** Simulated studies, as their files. */
import { Random } from "../app/math/random";
import { csv } from "./file-writers";

/** Rows of two views that share `causes` hidden causes. Each cause moves every feature a little. */
export function linkedRows(seed, rows, [p, q], causes = 2) {
  const random = new Random(seed);
  const draw = (height, width) =>
    Array.from({ length: height }, () => Array.from({ length: width }, () => random.normal()));
  const hidden = draw(rows, causes);
  return [p, q].map((cols) => {
    const loadings = draw(cols, causes);
    return hidden.map((z) =>
      loadings.map((weights) => weights.reduce((total, weight, c) => total + weight * z[c], random.normal())),
    );
  });
}

export const named = (stem, rows) => [rows[0].map((_, col) => `${stem}${col + 1}`), ...rows];

/**
 * Counts of genes in rows, with repeated symbols and blanks; metabolites in another order; and a table of batch and
 * diagnosis. The views always share a batch effect, and share biology in proportion to `biology`.
 */
export function omicsStudy({ biology, genes = 18_000, samples = 150 }) {
  const random = new Random(5);
  const people = Array.from({ length: samples }, (_, i) => ({
    id: `P${i + 1}`,
    batch: i % 3,
    state: random.normal(),
  }));
  function feature(responds) {
    const [level, effects] = [4 + random.normal(), [0, 1, 2].map(() => 0.5 * random.normal())];
    const response = responds ? biology * random.normal() : 0;
    return people.map(({ batch, state }) =>
      Math.round(Math.exp(level + effects[batch] + response * state + 0.4 * random.normal())),
    );
  }
  const counts = Array.from({ length: genes }, (_, g) => [
    `G${g % 500 === 499 ? g - 1 : g}`,
    ...feature(g % 20 === 0).map((count) => (random.below(500) ? count : "")),
  ]);
  const metabolites = Array.from({ length: 60 }, (_, m) => feature(m % 2 === 0));
  return {
    x: csv([["symbol", ...people.map(({ id }) => id)], ...counts], "\t"),
    y: csv([
      ["sample", ...metabolites.map((_, m) => `M${m}`)],
      ...Array.from(random.permutation(samples), (i) => [
        people[i].id,
        ...metabolites.map((each) => each[i]),
      ]),
    ]),
    metadata: csv([
      ["sample", "batch", "diagnosis"],
      ...people.map(({ id, batch, state }) => [id, `B${batch}`, state > 0 ? "case" : "control"]).reverse(),
    ]),
  };
}
