/** Every report from the worker is a fresh copy, so only its content can say whether a chart has to be redrawn. */
export function sameContent<Props>(before: Props, after: Props): boolean {
  return JSON.stringify(before) === JSON.stringify(after);
}
