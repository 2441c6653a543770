import { useMemo } from "react";
import { scheduleOf } from "../../run/preflight";
import { dataOf } from "../../run/run-spec";
import { useSession } from "../engine-client";
import { useForm } from "../form-store";
import { useView } from "./view-store";

/** The data that the charts are about: the current run's, or else the form's. */
export function useShownData(): string {
  const settings = useForm((state) => state.settings);
  return useSession(({ current, loaded }) => dataOf(current ?? { settings, userData: loaded?.origin }));
}

/** The runs on the charts, and what their axes follow: the current run's settings, or else the form's. */
export function useShownRuns() {
  const current = useSession((state) => state.current);
  const earlier = useSession((state) => state.earlier);
  const sweep = useSession(({ study }) =>
    study && "variations" in study.study.plan ? study.key : undefined,
  );
  const [ticks, data] = [useView((state) => state.ticks), useShownData()];
  const overlaid = useMemo(
    () =>
      earlier.filter((run) => dataOf(run) === data && (ticks[run.id] ?? (sweep && run.study?.key === sweep))),
    [earlier, data, ticks, sweep],
  );
  const settings = useForm((state) => current?.settings ?? state.settings);
  const all = [settings, ...overlaid.map((run) => run.settings)];
  return {
    current,
    overlaid,
    settings,
    noCurves: !all.some(scheduleOf),
    k: Math.max(...all.map(({ k }) => k)),
  };
}
