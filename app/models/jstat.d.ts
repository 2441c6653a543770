declare module "jstat" {
  const jstat: { ibeta(x: number, a: number, b: number): number };
  export default jstat;
}
