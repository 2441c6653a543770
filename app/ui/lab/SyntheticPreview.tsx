import { syntheticRows } from "../../data/synthetic";
import { useSettings } from "../settings-store";

const POINTS = 250;

/** The first cause as each view shows it. */
export function SyntheticPreview() {
  const settings = useSettings((state) => state.settings);
  return (
    <div className="digit-pairs synthetic">
      {syntheticRows(settings, POINTS, []).map(({ cols, values }, view) => (
        <svg
          key={view}
          viewBox="-7 -7 14 14"
          role="img"
          aria-label={`The first two features of view ${view + 1}`}
          fill={`var(--view-${view + 1})`}
        >
          {Array.from({ length: POINTS }, (_, row) => (
            <circle key={row} cx={values[row * cols]} cy={values[row * cols + 1]} r={0.14} />
          ))}
        </svg>
      ))}
      <p className="note">They share the radius, but not the angle.</p>
    </div>
  );
}
