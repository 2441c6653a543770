/** The data sets of the designs. */
import {
  autoregressive,
  normals,
  plusRows,
  seriesPair,
  type Simulation,
} from "../../app/data/simulated/false-links.ts";
import type { Random } from "../../app/math/random.ts";

export type Rows = number[][];
export const both = (view: () => Rows) => ({ x: view(), y: view() });
export const repeated = <T>(items: T[], count: (index: number) => number) =>
  items.flatMap((item, i) => Array<T>(count(i)).fill(item));
export const upTo = (count: number) => [...Array(count).keys()];
export const named = (stem: string, levels: number[]) => levels.map((level) => `${stem}${level + 1}`);
export const scaledRows = (rows: Rows, factor: (row: number) => number) =>
  rows.map((row, i) => row.map((value) => value * factor(i)));

/** A normal effect for each level, of this spread, and noise of spread 1. */
export function withEffects(random: Random, levels: number[], cols: number, spread: number): Rows {
  const effects = normals(random, Math.max(...levels) + 1, cols);
  return plusRows(
    normals(random, levels.length, cols),
    levels.map((level) => effects[level].map((each) => spread * each)),
  );
}

export function inSubjects(random: Random, sizes: number[], cols = 5): Simulation {
  const subjects = repeated(upTo(sizes.length), (i) => sizes[i]);
  return {
    ...both(() => withEffects(random, subjects, cols, 2)),
    details: { subject: named("s", subjects) },
  };
}

/** Sites of 8 to 70 people. Each has its own means, spreads and correlations among the measures. */
export function sites(random: Random): Simulation {
  const site = repeated(upTo(17), (i) => 8 + Math.round(62 * (i / 16) ** 2));
  function view(): Rows {
    const [means, loadings, spreads] = [
      normals(random, 17, 10),
      normals(random, 17, 10),
      normals(random, 17, 1),
    ];
    return normals(random, site.length, 11).map((e, i) =>
      means[site[i]].map(
        (mean, j) => mean + Math.exp(0.5 * spreads[site[i]][0]) * (e[j] + loadings[site[i]][j] * e[10]),
      ),
    );
  }
  return { ...both(view), details: { site: named("site ", site) } };
}

export function withCopies(random: Random, rows: number): Simulation {
  const { x, y } = both(() => normals(random, 0.8 * rows, 8));
  const order = Array.from(random.permutation(rows), (row) => row % x.length);
  return { x: order.map((row) => x[row]), y: order.map((row) => y[row]) };
}

export function withWildRows(random: Random, rows: number, count: number): Simulation {
  const wild = new Set(random.permutation(rows).subarray(0, count));
  return both(() => scaledRows(normals(random, rows, 8), (row) => (wild.has(row) ? 50 : 1)));
}

export function incomplete(random: Random, rows: number): Simulation {
  const [batch, lacking] = [upTo(rows).map((row) => row % 3), upTo(rows).map(() => random.uniform() < 0.15)];
  const view = () =>
    withEffects(random, batch, 8, 2).map((row, i) => {
      const gaps = new Set(random.permutation(8).subarray(0, lacking[i] ? 4 : 0));
      return row.map((value, j) => (gaps.has(j) ? NaN : value));
    });
  return { ...both(view), details: { batch: named("b", batch) } };
}

export function seasons(random: Random, period: number): Simulation {
  return both(() => {
    const [sines, cosines] = normals(random, 2, 5);
    const wave = (t: number) =>
      sines.map(
        (sine, j) =>
          2 *
          (sine * Math.sin((2 * Math.PI * t) / period) + cosines[j] * Math.cos((2 * Math.PI * t) / period)),
      );
    return plusRows(autoregressive(normals(random, 500, 5), 0.5), upTo(500).map(wave));
  });
}

/** One column of each view has this correlation with the other's, before each view's columns are mixed. */
export function linked(random: Random, rows: number, correlation: number, cols = 3): Simulation {
  const { x, y } = both(() => normals(random, rows, cols));
  y.forEach((row, i) => (row[0] = correlation * x[i][0] + Math.sqrt(1 - correlation ** 2) * row[0]));
  const mixed = (view: Rows) => view.map((row) => row.map((value, j) => value + 0.5 * row[(j + 1) % cols]));
  return { x: mixed(x), y: mixed(y) };
}

export function linkedSeries(random: Random, memory: number): Simulation {
  const { x, y } = seriesPair(random, memory);
  const shared = autoregressive(normals(random, 500, 1), memory).map(([value]) => [
    value,
    value,
    value,
    0,
    0,
  ]);
  return { x: plusRows(x, shared), y: plusRows(y, shared) };
}

export function poisson(random: Random, mean: number): number {
  let count = 0;
  for (let product = random.uniform(); product > Math.exp(-mean); product *= random.uniform()) count++;
  return count;
}

/** Independent cells, and an age that has nothing to do with them. */
export function besideAge(random: Random, rows: number, cols: number, cell: () => number): Simulation {
  return {
    ...both(() => upTo(rows).map(() => upTo(cols).map(cell))),
    details: { age: upTo(rows).map(() => 20 + 50 * random.uniform()) },
  };
}

/** Every feature follows the covariate, at three times the spread of its noise. */
export function underCovariate(random: Random, bend: (score: number) => number): Simulation {
  const age = upTo(300).map(() => bend(random.normal()));
  const view = () =>
    plusRows(
      normals(random, 300, 4),
      age.map((each) => [3, -3, 3, 3].map((slope) => slope * each)),
    );
  return { ...both(view), details: { age } };
}

const dayOf = (day: number) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10);

/** Random walks, with a column of their dates. The rows are in no order, or are sorted by that column's text. */
export function datedWalks(random: Random, sortedAsText: boolean): Simulation {
  const { x, y } = seriesPair(random, 1);
  const dates = upTo(500).map((day) =>
    sortedAsText ? dayOf(day).split("-").reverse().join("/") : dayOf(day),
  );
  const order = sortedAsText
    ? upTo(500).sort((a, b) => dates[a].localeCompare(dates[b]))
    : [...random.permutation(500)];
  const [first, second, date] = [
    order.map((day) => x[day]),
    order.map((day) => y[day]),
    order.map((day) => dates[day]),
  ];
  return { x: first, y: second, details: { date } };
}

/** Each city has its own random walks, beside a walk that the cities of one view share. With `link`, the views share one too. */
export function cities(random: Random, days: number, link = 0): Simulation {
  const walks = (cols: number) => autoregressive(normals(random, days, cols), 1);
  const shared = upTo(5).map(() => walks(1));
  function view(): Rows {
    const national = walks(4);
    const ofCity = upTo(5).map((city) =>
      plusRows(
        plusRows(walks(4), national),
        shared[city].map(([each]) => [link * each, link * each, 0, 0]),
      ),
    );
    return upTo(days).flatMap((day) => ofCity.map((rows) => rows[day]));
  }
  return {
    ...both(view),
    details: {
      date: repeated(upTo(days).map(dayOf), () => 5),
      city: upTo(5 * days).map((row) => `city ${row % 5}`),
    },
  };
}

/** Four sites, which are named in a column of details, or else numbered in view 1's last column. */
export function atSites(random: Random, amongFeatures: boolean): Simulation {
  const site = upTo(300).map(() => random.below(4));
  const { x, y } = both(() => withEffects(random, site, 5, 1.5));
  return amongFeatures
    ? { x: x.map((row, i) => [...row, site[i] + 1]), y }
    : { x, y, details: { centre: named("c", site) } };
}

/** Adds a view of the same size, which has nothing to do with the others. */
export function withThird(random: Random, { x, y }: Simulation): Simulation {
  return { x, y, z: normals(random, x.length, x[0].length) };
}

/** Adds an outcome of three classes, or a number, that has nothing to do with the views. With `shift`, a class moves five features of each. */
export function withOutcome(
  random: Random,
  { x, y, details }: Simulation,
  kind: "classes" | "number",
  shift = 0,
): Simulation {
  const classes = Array.from(random.permutation(x.length), (row) => row % 3);
  const moved = (view: Rows) =>
    view.map((row, i) => row.map((value, j) => value + (j < 5 && classes[i] === 0 ? shift : 0)));
  return {
    x: moved(x),
    y: moved(y),
    details: {
      ...details,
      outcome: kind === "classes" ? named("class ", classes) : classes.map(() => random.normal()),
    },
  };
}
