declare module "jstat" {
  const jstat: {
    ibeta(x: number, a: number, b: number): number;
    normal: Record<"cdf" | "inv", (x: number, mean: number, sd: number) => number>;
  };
  export default jstat;
}
