/** For browsers that do not say how much memory the computer has. */
const ASSUMED_GIGABYTES = 8;

/** The bytes that the lab may use: half of the computer's memory. */
export function browserMemory(): number {
  const { deviceMemory = ASSUMED_GIGABYTES } = navigator as { deviceMemory?: number };
  return (deviceMemory * 2 ** 30) / 2;
}
