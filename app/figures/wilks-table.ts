import type { WilksTest } from "../models/wilks";

export function wilksTable(tests: WilksTest[], correlations: number[]) {
  return {
    header: ["", "Correlation", "Lambda", "F", "df", "p"],
    rows: tests.map(({ lambda, f, df1, df2, p }, i) => [
      i + 1,
      correlations[i].toFixed(6),
      lambda.toPrecision(6),
      f.toFixed(2),
      `${df1}, ${df2.toFixed(1)}`,
      p < 1e-4 ? "< 0.0001" : p.toFixed(4),
    ]),
  };
}
