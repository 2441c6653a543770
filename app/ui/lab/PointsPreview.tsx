import type { Pair } from "../../common/pair";
import type { View } from "../../data/views";

/** The first two features of each view. */
export default function PointsPreview({ views }: { views: Pair<View> }) {
  return (
    <div className="digit-pairs synthetic">
      {views.map(({ rows, cols, values }, view) => (
        <svg
          key={view}
          viewBox="-7 -7 14 14"
          role="img"
          aria-label={`The first two features of view ${view + 1}`}
          fill={`var(--view-${view + 1})`}
        >
          {Array.from({ length: rows }, (_, row) => (
            <circle key={row} cx={values[row * cols]} cy={values[row * cols + 1]} r={0.14} />
          ))}
        </svg>
      ))}
      <p className="note">They share the radius, but not the angle.</p>
    </div>
  );
}
