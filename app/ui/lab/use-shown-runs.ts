import { useShallow } from "zustand/react/shallow";
import { useLab } from "../lab-store";
import { useSettings } from "../settings-store";

/** The runs on the charts, and what their axes follow: the current run's settings, or else the form's. */
export function useShownRuns() {
  const current = useLab((state) => state.current);
  const overlaid = useLab(
    useShallow((state) => state.earlier.filter(({ id }) => state.overlaid.includes(id))),
  );
  const settings = useSettings((state) => current?.settings ?? state.settings);
  const noCurves = [settings, ...overlaid.map((run) => run.settings)].every(
    ({ method }) => method !== "dcca",
  );
  return {
    current,
    overlaid,
    settings,
    noCurves,
    k: Math.max(settings.k, ...overlaid.map((run) => run.settings.k)),
  };
}
