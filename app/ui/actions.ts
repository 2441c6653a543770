/** What takes both the form and the session. Anything else goes straight to one of them. */
import { onlyChoices, sameSettings, textOf, withoutChoices, type Choices } from "../run/choices";
import { choicesToRepeat } from "../run/cross-validation";
import { scheduleOf } from "../run/preflight";
import { hasScores } from "../run/run-state";
import type { SettingName, Settings } from "../run/settings-table";
import type { Variation } from "../study/study";
import { isUnderWay, runShownWith, type RunRecord, type StudyRecord } from "../worker/session/session-view";
import type { StudyRequest } from "../worker/session/starting";
import { session, useSession } from "./engine-client";
import { choose, restoreChoices, show, useForm } from "./form-store";
import { useView } from "./lab/view-store";

/** Whatever would stop a run or a study asks first. */
export function mayInterrupt(): boolean {
  const { current, studies } = useSession.getState();
  const study = studies.find(({ running }) => running);
  const name = study ? `Study ${study.number}` : current && isUnderWay(current) && `Run ${current.number}`;
  const fate =
    study || hasScores(current?.state)
      ? "It stays in the table, and can be resumed from there."
      : "It has no score yet, so it will not be kept.";
  return !name || confirm(`${name} has not finished. Stop it? ${fate}`);
}

/** A study gives each of its runs a fold, and most of them no baselines. Those are not the user's choices for the next. */
function takeSettings(opened?: Pick<RunRecord, "choices" | "userData" | "crossValidation" | "study">): void {
  if (!opened) return;
  const [choices, added]: [Choices, SettingName[]] = [choicesToRepeat(opened), ["fold", "baselines"]];
  const planned = useSession.getState().studies.find(({ key }) => key === opened.study?.key)?.study
    .plan.choices;
  restoreChoices(
    opened.study ? { ...withoutChoices(choices, added), ...onlyChoices(planned ?? {}, added) } : choices,
    opened.userData,
  );
}

export const lab = {
  /** Trains what is in the form, with any `changes`. */
  train(options: { singleStep?: boolean; beside?: Variation } = {}, changes: Choices = {}): void {
    void session.train({ ...useForm.getState().choices, ...changes }, options);
  },

  async study(request: StudyRequest): Promise<void> {
    await session.study(useForm.getState().choices, request);
    if (!useSession.getState().problem) useView.setState({ ticks: {} });
  },

  /** The form follows, unless the user has already changed it for the next run. */
  async extend(run: RunRecord, iterations: number): Promise<void> {
    const untouched = describes(useForm.getState().settings, run);
    const continued = await session.extend(iterations);
    const { length } = scheduleOf(run.settings)!;
    if (continued && untouched) choose(length, textOf(continued.settings, length));
  },

  takeSettings,
  open: (id: string) => mayInterrupt() && void session.open(id).then(takeSettings),

  async openFile(file: File): Promise<void> {
    if (!mayInterrupt()) return;
    takeSettings(await session.openFile(file));
    show({ page: "lab" });
  },

  async openStudy(record: StudyRecord): Promise<void> {
    const { current, earlier } = useSession.getState();
    if (runShownWith(record, [current ?? [], earlier].flat()) && !mayInterrupt()) return;
    if (await session.openStudy(record.key)) restoreChoices(record.study.plan.choices, record.userData);
  },

  /** Deleting the run that a study is on stops the study too. */
  removeRun({ id }: RunRecord): void {
    const { current, studies } = useSession.getState();
    if (id !== current?.id || !studies.some(({ running }) => running) || mayInterrupt())
      void session.remove([id]);
  },
};

/** Whether the form, as it stands, is what gave this run. Shuffle pairs is a button, and no change to the form. */
export function describes(form: Settings, { settings }: RunRecord): boolean {
  const shuffled = form["shuffle-pairs"] === "yes" ? "yes" : settings["shuffle-pairs"];
  return sameSettings(settings, { ...form, "shuffle-pairs": shuffled });
}

/** For a button whose meaning changes as soon as it is pressed: the second click of a double click is ignored. */
export function singleClick(action: () => unknown): (event: { detail: number }) => void {
  return ({ detail }) => void (detail <= 1 && action());
}
