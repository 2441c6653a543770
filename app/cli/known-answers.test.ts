/** Public data sets with published or independently computed answers. They belong to others, and are not in the repository. */
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { runWith } from "../../tests/user-files";

const FOLDER = "../shared/data";

function classical(x, y, settings) {
  return runWith({
    x: `${FOLDER}/${x}`,
    ...(y && { y: `${FOLDER}/${y}` }),
    method: "cca",
    split: "100/0/0",
    ridge: 0,
    ...settings,
  });
}

const NUTRIMOUSE = ["nutrimouse/gene.csv", "nutrimouse/lipid.csv"];
const MFEAT = ["mfeat/mfeat-fou.csv", "mfeat/mfeat-kar.csv"];

describe.skipIf(!existsSync(FOLDER))("known answers", () => {
  test.each([
    ["mmreg.csv", "", { "x-columns": "Control,Concept,Motivation" }, [0.4640861, 0.1675092, 0.1039911]],
    ["sales.csv", "", { "x-columns": "growth,profit,new" }, [0.994483, 0.878107, 0.383606]],
    [
      "linnerud/linnerud_exercise.csv",
      "linnerud/linnerud_physiological.csv",
      {},
      [0.7956082, 0.200556, 0.0725703],
    ],
    [...NUTRIMOUSE, { scale: "none", ridge: "0.008096/0.064", k: 3 }, [0.9904007, 0.9864216, 0.9737076]],
    [...MFEAT, { "x-columns": "1-76", "y-columns": "1-64", k: 3 }, [0.9227641, 0.8906551, 0.8406708]],
    [
      "climate_datafix.xlsx",
      "",
      { "x-columns": "x1,x2,x3", "y-columns": "y1,y2,y5" },
      [0.5541055, 0.2226311, 0.0721116],
    ],
    [
      "MSRC-v1.mat",
      "",
      { "x-part": "X{1}", "y-part": "X{5}", ridge: 1, k: 3 },
      [0.8644111, 0.7706927, 0.7791472],
    ],
  ])("%s", async (x, y, settings, expected) => {
    const { correlations } = await classical(x, y, settings);
    expect(correlations.train).toEqual(expected.map((value) => expect.closeTo(value, 6)));
  });

  test("Wilks' lambda, Rao's F and p are those that SAS publishes", async () => {
    const [first] = (await classical("sales.csv", "", { "x-columns": "growth,profit,new", k: 1 })).wilks;
    expect(first).toMatchObject({
      lambda: expect.closeTo(0.00214847, 8),
      f: expect.closeTo(87.3915, 4),
      df1: 12,
      df2: expect.closeTo(114.0588, 4),
    });
    const { wilks } = await classical(
      "linnerud/linnerud_exercise.csv",
      "linnerud/linnerud_physiological.csv",
    );
    expect(wilks.map(({ lambda }) => lambda.toFixed(8))).toEqual(["0.35039053", "0.95472266", "0.99473355"]);
    expect(wilks.map(({ p }) => p.toFixed(4))).toEqual(["0.0635", "0.9491", "0.7748"]);
  });

  test("nutrimouse with no ridge gives correlations of 1, and a warning", async () => {
    const { correlations, warnings } = await classical(...NUTRIMOUSE, { k: 3 });
    expect(correlations.train).toEqual([1, 1, 1].map((value) => expect.closeTo(value, 6)));
    // The mice are sorted by genotype, which these two files do not say.
    expect(warnings).toEqual([
      expect.stringContaining("The first 20 rows differ from the rest"),
      expect.stringContaining("mean nothing"),
    ]);
  });

  test("mfeat with its label in both views gives 1, and a warning that names the column", async () => {
    const { correlations, warnings } = await classical(...MFEAT, { k: 3 });
    expect(correlations.train[0]).toBeCloseTo(1, 6);
    expect(warnings).toEqual([
      expect.stringContaining("in time order?"),
      expect.stringContaining("has 10 values that repeat"),
      expect.stringContaining("6 rows repeat another"),
      expect.stringMatching(/same column is in both views.*column 77 of mfeat-fou.csv/),
      expect.stringContaining("rests on one column"),
    ]);
  });

  test("mfeat is only sorted by its label, and is not asked about its order once that is known", async () => {
    const { warnings } = await classical(...MFEAT, { k: 3, "label-column": "x:77", duplicates: "keep" });
    expect(warnings).toEqual([]);
  });
});
