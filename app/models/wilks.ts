import jstat from "jstat";

/** The test that this canonical correlation and all later ones are zero. */
export interface WilksTest {
  lambda: number;
  f: number;
  df1: number;
  df2: number;
  p: number;
}

/** Wilks' lambda with Rao's F, from all the correlations. Undefined with too few rows to test. */
export function wilksTests(
  correlations: number[],
  ranks: readonly number[],
  rows: number,
): WilksTest[] | undefined {
  const w = rows - 1.5 - (ranks[0] + ranks[1]) / 2;
  if (rows - 1 <= ranks[0] + ranks[1]) return undefined;
  return correlations.map((_, i) => {
    const [p, q] = ranks.map((rank) => rank - i);
    const logLambda = correlations
      .slice(i)
      .reduce((total, r) => total + Math.log(Math.max(1e-16, 1 - r * r)), 0);
    const t = p * q > 2 ? Math.sqrt(((p * q) ** 2 - 4) / (p * p + q * q - 5)) : 1;
    const [df1, df2] = [p * q, w * t - (p * q) / 2 + 1];
    const f = (Math.expm1(-logLambda / t) * df2) / df1;
    return {
      lambda: Math.exp(logLambda),
      f,
      df1,
      df2,
      p: jstat.ibeta(Math.exp(logLambda / t), df2 / 2, df1 / 2),
    };
  });
}
