/** A simulated pair of files, to show what the import dialog expects. */
import { Random } from "../../math/random";

const ROWS = 2000;
const FEATURES = 6;

/** Three hidden causes drive both views: one linearly, and two in ways that linear CCA cannot see. */
export function exampleFiles(): { name: string; text: string }[] {
  const random = new Random(7);
  const samples = Array.from({ length: ROWS }, (_, row) => {
    const [a, b, c] = [random.normal(), random.normal(), random.normal()];
    const measured = (signals: number[]) =>
      Array.from({ length: FEATURES }, (_, j) =>
        ((signals[j] ?? random.normal()) + 0.3 * random.normal()).toFixed(3),
      );
    return {
      id: `S${String(row + 1).padStart(4, "0")}`,
      label: a > 0 ? "high" : "low",
      first: measured([a, b, c, a - b]),
      second: measured([a, 2 * Math.abs(b), c * c, -a]),
    };
  });
  const header = (stem: string) => Array.from({ length: FEATURES }, (_, j) => `${stem}_${j + 1}`);
  const csv = (rows: string[][]) => rows.map((cells) => `${cells.join(",")}\n`).join("");
  const shuffled = Array.from(random.permutation(ROWS), (row) => samples[row]);
  return [
    {
      name: "simulated-view-1.csv",
      text: csv([
        ["id", "label", ...header("sensor")],
        ...samples.map(({ id, label, first }) => [id, label, ...first]),
      ]),
    },
    {
      name: "simulated-view-2.csv",
      text: csv([["id", ...header("assay")], ...shuffled.map(({ id, second }) => [id, ...second])]),
    },
  ];
}
