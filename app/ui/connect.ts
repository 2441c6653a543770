/** Every link between the page's stores, the address bar and the worker. It is made once, when the page starts. */
import { resolveSettings } from "../run/choices";
import { formatLink } from "../run/link";
import { backendFor, shapeFor } from "../run/preflight";
import type { Settings } from "../run/settings-table";
import type { SessionView } from "../worker/session/session-view";
import { engine, listenToEngine, session, useSession } from "./engine-client";
import { forgetSelection } from "./explore/explore-store";
import { readLink, settleForm, useForm } from "./form-store";

const UNDER_WAY = "dcca-lab under way";

export function connect(): void {
  listenToEngine();
  addEventListener("hashchange", readLink);
  useForm.subscribe((form, before) => onFormChange(form.settings, before.settings));
  onFormChange(useForm.getState().settings);

  const underWay = recallUnderWay();
  useSession.subscribe((view, before) => {
    if (view.loaded !== before.loaded) settleForm();
    if (view.current?.id !== before.current?.id) forgetSelection();
    if (underWayIn(view) !== underWayIn(before)) noteUnderWay(view);
  });
  // Safari deletes other storage after a week without a visit. Firefox asks the user, so wait for something to lose.
  const stopWaiting = useSession.subscribe(({ current, earlier, studies, keepsFiles }) => {
    if (!current?.stored && earlier.length + studies.length === 0 && !keepsFiles) return;
    stopWaiting();
    navigator.storage?.persist?.().catch(() => {});
  });
  const showsExample = () => formatLink(useForm.getState().choices) === "#preset=classroom";
  // An audience should see the race from its start.
  void engine
    .restore(
      { ...underWay, files: useForm.getState().files },
      showsExample() && useForm.getState().display.present === "no",
    )
    .then(() => {
      if (useSession.getState().current?.passing === "example" && !showsExample()) void session.reset();
    });
}

function onFormChange(settings: Settings, before?: Settings): void {
  const [{ choices, summary }, { current, study, loaded }] = [useForm.getState(), useSession.getState()];
  void engine.machine.choose(backendFor(settings, shapeFor(settings, summary)));
  if (settings.dataset === "own" && loaded) void session.follow(choices);

  if (!before) return void engine.downloads.loadSamples();

  const otherData = settings.dataset !== before.dataset;
  if (current?.passing === "example" && (otherData || settings.preset !== before.preset))
    void session.reset();
  const studied = study && !study.running && resolveSettings(study.study.plan.choices).dataset;
  if (otherData && studied && studied !== settings.dataset) void session.closeStudy();
}

/** What a reload should bring back: an unfinished run, or an unfinished study. */
function underWayIn({ current, study }: SessionView): string {
  const partial = study && !study.study.complete ? study.key : undefined;
  const run = current?.stored && (current.status !== "finished" || partial) ? current.id : undefined;
  return JSON.stringify({ run, study: partial });
}

// Session storage lasts through a reload and through visits to the other pages, and other tabs do not share it.
function noteUnderWay(view: SessionView): void {
  try {
    sessionStorage.setItem(UNDER_WAY, underWayIn(view));
  } catch {
    // Where storage is blocked, there is no run to come back to either.
  }
}

function recallUnderWay(): { run?: string; study?: string } {
  try {
    return JSON.parse(sessionStorage.getItem(UNDER_WAY) ?? "{}");
  } catch {
    return {};
  }
}
