import { create } from "zustand";

interface ViewState {
  /** The user's own ticks, by a run's id. Without one, a run is overlaid if it is in the sweep on show. */
  ticks: Record<string, boolean>;
  /** Whether the chart of components adds them up. */
  runningTotal: boolean;
  /** The form for a new study that is open. */
  studyForm?: "tuning" | "sweep";
  /** How often such a form has been asked for. Each time, it comes into view. */
  studyAsks: number;
}

/** How the Lab is being looked at. None of it is a part of any run. */
export const useView = create<ViewState>(() => ({ ticks: {}, runningTotal: false, studyAsks: 0 }));

export function openStudyForm(studyForm: ViewState["studyForm"]): void {
  useView.setState(({ studyAsks }) => ({ studyForm, studyAsks: studyAsks + 1 }));
}
