/** Simulated studies. Unless a design says that it is linked, its views have nothing to do with each other. */
import {
  autoregressive,
  batches,
  normals,
  plusRows,
  seriesPair,
  type Simulation,
} from "../../app/data/simulated/false-links.ts";
import type { Random } from "../../app/math/random.ts";
import type { Choices } from "../../app/run/choices.ts";
import { withOutcome, withThird } from "./simulations";
import {
  atSites,
  besideAge,
  both,
  cities,
  datedWalks,
  incomplete,
  inSubjects,
  linked,
  linkedSeries,
  named,
  poisson,
  repeated,
  scaledRows,
  seasons,
  sites,
  underCovariate,
  upTo,
  withCopies,
  withEffects,
  withWildRows,
  type Rows,
} from "./simulations.ts";

export interface Design {
  title: string;
  draw(random: Random): Simulation;
  /** The settings that declare the design. */
  declared?: Choices;
  /** Settings under which a warning is due, and words that it must hold. Without this, the data is clean. */
  undeclared?: [Choices, string];
  /** For a design with a real link: the least share of data sets in which it must be found. */
  power?: number;
  /** For a design that the test is known not to solve wholly: the rate of findings that it is held to, in place of 5%. */
  tolerated?: number;
  /** Whether the first two views are linked, so that only a finding that names the third is false. */
  thirdApart?: boolean;
}

const SERIES = { declared: { order: "time" }, undeclared: [{}, "--order time"] } satisfies Partial<Design>;
const BATCHES = {
  declared: { covariates: "batch" },
  undeclared: [{}, "--covariates batch"],
} satisfies Partial<Design>;
const SUBJECTS = {
  declared: { "group-column": "subject" },
  undeclared: [{}, "--group-column subject"],
} satisfies Partial<Design>;
const WILD = { undeclared: [{}, "--drop-rows"] } satisfies Partial<Design>;
const COPIES = {
  declared: { duplicates: "keep" },
  undeclared: [{}, "--duplicates drop"],
} satisfies Partial<Design>;
const THREE = { declared: { view: "x/y/z" } } satisfies Partial<Design>;
const AGE = { declared: { covariates: "age" } } satisfies Partial<Design>;
const CITIES = {
  declared: { "time-column": "date", "group-column": "city" },
  undeclared: [{}, "--time-column date --group-column city"],
} satisfies Partial<Design>;
const mostlyZeros = (random: Random, rows: number) =>
  besideAge(random, rows, 4, () => (random.uniform() < 0.1 ? 1 + poisson(random, 2) : 0));
const IN_FOLDS = { ...SERIES, declared: { order: "time", folds: "5" } };

export const DESIGNS: Record<string, Design> = {
  independent: { title: "Independent rows, 300 × 8", draw: (random) => both(() => normals(random, 300, 8)) },
  small: { title: "Independent rows, 50 × 3", draw: (random) => both(() => normals(random, 50, 3)) },
  wide: { title: "Independent rows, 40 × 120", draw: (random) => both(() => normals(random, 40, 120)) },
  skewed: {
    title: "Skewed values and ratings, 300 × 5",
    draw: (random) => ({
      x: normals(random, 300, 5).map((row) => row.map((value) => Math.exp(0.6 * value))),
      y: normals(random, 300, 5).map((row) =>
        row.map((value) => Math.max(1, Math.min(5, Math.round(3 + value)))),
      ),
    }),
  },
  sorted: {
    title: "Sorted by a known label, and tested within it, 300 × 8",
    draw(random) {
      const label = repeated(upTo(5), () => 60);
      return { ...both(() => withEffects(random, label, 8, 2)), details: { kind: named("k", label) } };
    },
    declared: { "label-column": "kind", strata: "kind" },
  },
  age: {
    title: "Age as a covariate of both views, 80 × 4",
    draw(random) {
      const age = upTo(80).map(() => 20 + random.below(50));
      const view = () =>
        plusRows(
          normals(random, 80, 4),
          age.map((years) => [0.1, -0.1, 0.05, 0].map((slope) => slope * years)),
        );
      return { ...both(view), details: { age } };
    },
    declared: { covariates: "age" },
  },
  walks: { title: "Random walks, 500 × 5", draw: (random) => seriesPair(random, 1), ...SERIES },
  "walks-folds": { title: "Random walks, in 5 folds", draw: (random) => seriesPair(random, 1), ...IN_FOLDS },
  ar: { title: "AR(0.95) series, 500 × 5", draw: (random) => seriesPair(random, 0.95), ...SERIES },
  "ar-folds": {
    title: "AR(0.95) series, in 5 folds",
    draw: (random) => seriesPair(random, 0.95),
    ...IN_FOLDS,
  },
  smooth: {
    title: "Smooth series: AR(0.9) twice over, 500 × 5",
    draw: (random) => both(() => autoregressive(autoregressive(normals(random, 500, 5), 0.9), 0.9)),
    ...SERIES,
  },
  seasons: {
    title: "Seasons of 12 rows in both views, 500 × 5",
    draw: (random) => seasons(random, 12),
    ...SERIES,
  },
  "long-seasons": {
    title: "Seasons of 52 rows in both views, 500 × 5",
    draw: (random) => seasons(random, 52),
    ...SERIES,
  },
  weeks: {
    title: "Random walks in groups of a week, 500 × 5",
    draw: (random) => ({
      ...seriesPair(random, 1),
      details: {
        week: named(
          "w",
          upTo(500).map((row) => Math.floor(row / 7)),
        ),
      },
    }),
    declared: { order: "time", "group-column": "week" },
    undeclared: [{ "group-column": "week" }, "--order time"],
  },
  operators: {
    title: "AR(0.8) series, with 4 operators in random turns, 500 × 5",
    draw(random) {
      const [{ x, y }, operator] = [seriesPair(random, 0.8), upTo(500).map(() => random.below(4))];
      const shifted = (rows: Rows) => plusRows(rows, withEffects(random, operator, 5, 2));
      return { x: shifted(x), y: shifted(y), details: { operator: named("o", operator) } };
    },
    declared: { order: "time", covariates: "operator" },
    undeclared: [{ order: "time" }, "--covariates operator"],
  },
  numbered: {
    title: "16 batches numbered 1 to 16, 240 × 8",
    draw: (random) => batches(random, 16, 15),
    declared: { covariates: "batch", categories: "batch" },
    undeclared: [{ covariates: "batch" }, "--categories batch"],
  },
  incomplete: {
    title: "3 batches, and 15% of rows half missing in both views, 300 × 8",
    draw: (random) => incomplete(random, 300),
    ...BATCHES,
  },
  "incomplete-small": {
    title: "The same with 120 rows",
    draw: (random) => incomplete(random, 120),
    ...BATCHES,
  },
  spreads: {
    title: "3 batches of spread 1, 2 and 4, 300 × 8",
    draw(random) {
      const batch = upTo(300).map((row) => row % 3);
      return {
        ...both(() => scaledRows(normals(random, 300, 8), (row) => 2 ** batch[row])),
        details: { batch: named("b", batch) },
      };
    },
    ...BATCHES,
  },
  unequal: {
    title: "Batches of 4 to 100 rows with unequal spreads, 180 × 6",
    draw(random) {
      const batch = repeated(upTo(6), (i) => [100, 40, 20, 10, 6, 4][i]);
      return {
        ...both(() => scaledRows(withEffects(random, batch, 6, 2), (row) => 1 + batch[row])),
        details: { batch: named("b", batch) },
      };
    },
    ...BATCHES,
  },
  sites: {
    title: "17 sites with their own means, spreads and correlations, 499 × 10",
    draw: sites,
    declared: { covariates: "site" },
    undeclared: [{}, "--covariates site"],
  },
  wild: {
    title: "One row 50 times as large in both views, 300 × 8, in 5 folds",
    draw: (random) => withWildRows(random, 300, 1),
    ...WILD,
    declared: { accept: "outliers", folds: "5" },
  },
  "wild-small": {
    title: "Three such rows among 60",
    draw: (random) => withWildRows(random, 60, 3),
    ...WILD,
    declared: { accept: "outliers" },
  },
  codes: {
    title: "−999 in a tenth of the rows of both views, 300 × 8",
    draw(random) {
      const coded = upTo(300).map(() => random.uniform() < 0.1);
      return both(() => normals(random, 300, 8).map((row, i) => (coded[i] ? row.with(0, -999) : row)));
    },
    declared: { "missing-values": "-999" },
    undeclared: [{}, "=-999"],
  },
  subjects: {
    title: "30 subjects with 6 rows each, 180 × 5",
    draw: (random) => inSubjects(random, Array(30).fill(6)),
    ...SUBJECTS,
  },
  "unequal-subjects": {
    title: "80 subjects with 1 to 12 rows each",
    draw: (random) =>
      inSubjects(
        random,
        upTo(80).map(() => 1 + random.below(12)),
      ),
    ...SUBJECTS,
  },
  nested: {
    title: "100 subjects with 4 rows each, within 4 sites, 400 × 5",
    draw(random) {
      const { x, y, details } = inSubjects(random, Array(100).fill(4));
      const site = upTo(400).map((row) => Math.floor(row / 100));
      const placed = (rows: Rows) =>
        scaledRows(plusRows(rows, withEffects(random, site, 5, 3)), (row) => 1 + site[row]);
      return { x: placed(x), y: placed(y), details: { ...details, site: named("site ", site) } };
    },
    declared: { "group-column": "subject", covariates: "site" },
    undeclared: [{ "group-column": "subject" }, "--covariates site"],
  },
  copies: {
    title: "A fifth of the rows are copies, 300 × 8",
    draw: (random) => withCopies(random, 300),
    ...COPIES,
  },
  "copies-small": { title: "The same with 100 rows", draw: (random) => withCopies(random, 100), ...COPIES },
  zeros: {
    title: "Counts that are 90% zeros, and an unrelated age, 300 × 4",
    draw: (random) => mostlyZeros(random, 300),
    ...AGE,
  },
  "zeros-large": { title: "The same with 1,000 rows", draw: (random) => mostlyZeros(random, 1000), ...AGE },
  poisson: {
    title: "Poisson counts of mean 0.15, and an unrelated age, 400 × 5",
    draw: (random) => besideAge(random, 400, 5, () => poisson(random, 0.15)),
    ...AGE,
  },
  rare: {
    title: "0 or 1 with 2% ones, and an unrelated age, 300 × 4",
    draw: (random) => besideAge(random, 300, 4, () => Number(random.uniform() < 0.02)),
    ...AGE,
  },
  strong: {
    title: "A strong covariate, 300 × 4",
    draw: (random) => underCovariate(random, (score) => score),
    ...AGE,
  },
  "strong-skewed": {
    title: "A strong, skewed covariate, 300 × 4",
    draw: (random) => underCovariate(random, Math.exp),
    declared: { covariates: "age", accept: "outliers" },
  },
  "wild-age": {
    title: "Three wild rows among 60, and an unrelated age",
    draw: (random) => ({
      ...withWildRows(random, 60, 3),
      details: { age: upTo(60).map(() => 20 + 50 * random.uniform()) },
    }),
    declared: { covariates: "age", accept: "outliers" },
    undeclared: [{ covariates: "age" }, "--drop-rows"],
    tolerated: 0.11,
  },
  dated: {
    title: "Random walks with dates, in no order, 500 × 5",
    draw: (random) => datedWalks(random, false),
    declared: { "time-column": "date" },
    undeclared: [{}, "--time-column date"],
  },
  "dated-as-text": {
    title: "The same, sorted by dd/mm/yyyy as text",
    draw: (random) => datedWalks(random, true),
    declared: { "time-column": "date" },
    undeclared: [{ order: "time" }, "--time-column date"],
  },
  cities: { title: "Random walks for 5 cities on 80 dates", draw: (random) => cities(random, 80), ...CITIES },
  "cities-long": { title: "The same on 320 dates", draw: (random) => cities(random, 320), ...CITIES },
  centre: {
    title: "4 sites, as the only column of details, 300 × 5",
    draw: (random) => atSites(random, false),
    declared: { covariates: "centre" },
    undeclared: [{}, "--covariates centre"],
  },
  "site-code": {
    title: "4 sites, numbered among a view's features, 300 × 5",
    draw: (random) => atSites(random, true),
    declared: { covariates: "x6" },
    undeclared: [{}, "--covariates x6"],
  },
  three: {
    title: "Three unrelated views, 150 × 4",
    draw: (random) =>
      withThird(
        random,
        both(() => normals(random, 150, 4)),
      ),
    ...THREE,
  },
  "three-wide": {
    title: "Three unrelated views, 60 × 80",
    draw: (random) =>
      withThird(
        random,
        both(() => normals(random, 60, 80)),
      ),
    ...THREE,
  },
  third: {
    title: "Two views with ρ = 0.8 and an unrelated third, 150 × 4",
    draw: (random) => withThird(random, linked(random, 150, 0.8, 4)),
    ...THREE,
    thirdApart: true,
  },
  "third-folds": {
    title: "The same, in 5 folds",
    draw: (random) => withThird(random, linked(random, 150, 0.8, 4)),
    declared: { ...THREE.declared, folds: "5" },
    thirdApart: true,
  },
  outcome: {
    title: "Unrelated classes as the outcome, 60 × 1,000 + 1,000",
    draw: (random) =>
      withOutcome(
        random,
        both(() => normals(random, 60, 1000)),
        "classes",
      ),
    declared: { outcome: "outcome" },
  },
  "outcome-folds": {
    title: "The same, in 5 folds",
    draw: (random) =>
      withOutcome(
        random,
        both(() => normals(random, 60, 1000)),
        "classes",
      ),
    declared: { outcome: "outcome", folds: "5" },
  },
  "outcome-number": {
    title: "An unrelated number as the outcome of two linked views, 100 × 3, in 5 folds",
    draw: (random) => withOutcome(random, linked(random, 100, 0.8), "number"),
    declared: { outcome: "outcome", folds: "5" },
  },
  ...Object.fromEntries(
    [
      [199, 0.35, 0.78],
      [201, 0.35, 0.78],
      [300, 0.35, 0.85],
      [900, 0.19, 0.85],
    ].map(([rows, correlation, power]): [string, Design] => [
      `linked-${rows}`,
      {
        title: `ρ = ${correlation}, ${rows} × 5`,
        draw: (random) => linked(random, rows, correlation, 5),
        power,
      },
    ]),
  ),
  "linked-cities": {
    title: "Linked random walks for 5 cities on 80 dates",
    draw: (random) => cities(random, 80, 4),
    ...CITIES,
    power: 0.85,
  },
  "linked-three": {
    title: "Two views with ρ = 0.5 and an unrelated third, 150 × 4",
    draw: (random) => withThird(random, linked(random, 150, 0.5, 4)),
    ...THREE,
    power: 0.85,
  },
  "linked-outcome": {
    title: "A class that moves 5 of 50 features by 1.5, 60 rows, in 5 folds",
    draw: (random) =>
      withOutcome(
        random,
        both(() => normals(random, 60, 50)),
        "classes",
        1.5,
      ),
    declared: { outcome: "outcome", folds: "5" },
    power: 0.85,
  },
  "linked-50": { title: "ρ = 0.6, 50 × 3", draw: (random) => linked(random, 50, 0.6), power: 0.85 },
  "linked-100": { title: "ρ = 0.5, 100 × 3", draw: (random) => linked(random, 100, 0.5), power: 0.85 },
  ...Object.fromEntries(
    [0.8, 0.95, 1].map((memory): [string, Design] => [
      `linked-series-${memory}`,
      {
        title: `Linked ${memory === 1 ? "random walks" : `AR(${memory}) series`}, 500 × 5`,
        draw: (random) => linkedSeries(random, memory),
        ...SERIES,
        power: 0.85,
      },
    ]),
  ),
};

/** Either side of the size at which linear CCA stops being refitted. They take long, so they run only when named. */
const AT_THE_SWITCH: Record<string, Design> = {
  "switch-none": {
    title: "Independent rows, 1,500 × 150, out of fold",
    draw: (random) => both(() => normals(random, 1500, 150)),
    declared: { k: "3", ridge: "0.1" },
  },
  "switch-refit": {
    title: "ρ = 0.07, 17,400 × 50, refitted under 39 re-pairings",
    draw: (random) => linked(random, 17_400, 0.07, 50),
    declared: { k: "1", permutations: "39" },
    power: 0.05,
  },
  "switch-folds": {
    title: "ρ = 0.07, 17,500 × 50, out of fold",
    draw: (random) => linked(random, 17_500, 0.07, 50),
    declared: { k: "1" },
    power: 0.05,
  },
};

export const ALL_DESIGNS = { ...DESIGNS, ...AT_THE_SWITCH };
