/** Scrambles 32 bits, with the multipliers of MurmurHash3's finaliser. */
function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/**
 * Counter-based random numbers: draw n is a hash of the keys and n. A stream keyed by seed and row
 * therefore gives the same noise however the rows are chunked.
 */
export class Random {
  private readonly key: number;
  private counter = 0;
  private spare: number | undefined;

  constructor(...keys: number[]) {
    this.key = keys.reduce((hash, key) => mix(hash + mix(key + 0x9e3779b9)), 1);
  }

  /** Uniform on the open interval (0, 1). */
  uniform(): number {
    return (mix(this.key ^ mix(++this.counter)) + 0.5) / 2 ** 32;
  }

  /** Uniform on 0 … count − 1. */
  below(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  /** Standard normal, by the Box–Muller transform. */
  normal(): number {
    const spare = this.spare;
    this.spare = undefined;
    if (spare !== undefined) return spare;
    const radius = Math.sqrt(-2 * Math.log(this.uniform()));
    const angle = 2 * Math.PI * this.uniform();
    this.spare = radius * Math.sin(angle);
    return radius * Math.cos(angle);
  }

  permutation(count: number): Int32Array {
    const order = new Int32Array(count);
    for (let i = 0; i < count; i++) {
      const j = this.below(i + 1);
      order[i] = order[j];
      order[j] = i;
    }
    return order;
  }
}
