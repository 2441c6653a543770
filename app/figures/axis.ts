export interface Axis {
  title: string;
  from: number;
  to: number;
}

/** About five round values, always with both ends. */
export function ticksOf({ from, to }: Axis, whole: boolean): number[] {
  const rough = (to - from) / 5;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const round = magnitude * ([1, 2, 5].find((multiple) => multiple * magnitude >= rough * 0.999) ?? 10);
  const step = whole ? Math.max(1, round) : round;
  const inner: number[] = [];
  for (let count = Math.ceil(from / step + 0.4); (count + 0.4) * step < to; count++) {
    inner.push(Number((count * step).toPrecision(12)));
  }
  return [from, ...inner, to];
}

export function steps(from: number, to: number, step = 1): number[] {
  return Array.from({ length: Math.round((to - from) / step) + 1 }, (_, i) =>
    Number((from + i * step).toPrecision(10)),
  );
}
