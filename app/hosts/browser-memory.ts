/** For browsers that do not say how much memory the computer has. */
const ASSUMED_GIGABYTES = 8;
/** A phone closes a tab that takes much more than a gigabyte, however much memory it has. */
const PHONE_GIGABYTES = 2;

/** The bytes that the lab may use: half of the computer's memory. */
export function browserMemory(): number {
  const { deviceMemory = ASSUMED_GIGABYTES } = navigator as { deviceMemory?: number };
  const onPhone = /Android|iPhone|iPad|Mobile/.test(navigator.userAgent);
  return (Math.min(deviceMemory, onPhone ? PHONE_GIGABYTES : Infinity) * 2 ** 30) / 2;
}
