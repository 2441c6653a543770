/** Sends only the latest value, and at most one in each interval unless it is urgent. */
export function throttle<T>(
  send: (value: T) => void,
  intervalMs: number,
): (value: T, urgent?: boolean) => void {
  let latest: T;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let lastSent = -Infinity;
  const flush = () => {
    clearTimeout(timer);
    timer = undefined;
    lastSent = performance.now();
    send(latest);
  };
  return (value, urgent = false) => {
    latest = value;
    const wait = lastSent + intervalMs - performance.now();
    if (urgent || wait <= 0) flush();
    else timer ??= setTimeout(flush, wait);
  };
}
