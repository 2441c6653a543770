/** What the colours of a chart mean. A saved chart takes its key from these. */
export function Key({ entries }: { entries: readonly (readonly [label: string, colour: string])[] }) {
  return entries.map(([label, colour]) => (
    <span key={colour} className="key">
      <span style={{ color: `var(--${colour})` }}>●</span> {label}{" "}
    </span>
  ));
}

export const VIEW_KEY = [
  ["View 1", "view-1"],
  ["View 2", "view-2"],
] as const;
