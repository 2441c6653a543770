/** Opening and deleting runs that were saved to a file or kept by the browser. */
import { create } from "zustand";
import { describeFailure } from "../../common/errors";
import { SHAPING_NAMES } from "../../experiment/data-settings";
import { formatLink } from "../../experiment/link";
import { sameFingerprint } from "../../experiment/own-data";
import { onlyChoices } from "../../experiment/settings";
import { type RunHeading, type StoredFiles, settingsOf } from "../../saving/saved-run";
import { engine } from "../engine-client";
import { startImporter } from "../import-client";
import { type RunRecord, lab, useLab } from "../lab-store";
import { ownSummaryFor, useOwnData } from "../own-store";
import { describeOwn, restoreChoices, show, useSettings } from "../settings-store";
import { study } from "../study/study-store";

export const useKept = create<{ problem?: string; storesRows: boolean }>(() => ({ storesRows: false }));

async function loadStoredFiles(
  { own, choices }: RunHeading,
  { slots, files: stored }: StoredFiles,
): Promise<void> {
  const files = stored.map(({ name, bytes }) => new File([bytes as Uint8Array<ArrayBuffer>], name));
  const importer = startImporter(() => {});
  const review = await importer.review(
    { files, slots, choices: onlyChoices(choices, SHAPING_NAMES) },
    "nothing",
  );
  if (!review.summary) return importer.stop();
  useOwnData.getState().loaded?.importer.stop();
  useOwnData.setState({ loaded: { name: own!.name, files, importer, review } });
  describeOwn(review.summary);
}

async function hasRowsOf({ own, choices }: Omit<RunHeading, "settings">): Promise<boolean> {
  const summary = await ownSummaryFor(choices).catch(() => undefined);
  return !own || (summary !== undefined && sameFingerprint(summary.fingerprint, own.fingerprint));
}

/** The run that a first visit shows. Whatever the user starts meanwhile takes its place. */
async function openExample(): Promise<void> {
  const { report, ...heading } = await engine.readExample();
  const { current } = useLab.getState();
  if (current || !isPlainClassroom()) return;
  await lab.show(
    { ...heading, settings: settingsOf(heading), report, status: "finished", number: 0, isExample: true },
    { opensRead: "example" },
  );
}

function isPlainClassroom(): boolean {
  return formatLink(useSettings.getState().choices) === "#preset=classroom";
}

async function open(source: File | string, number?: number): Promise<void> {
  const { data, report, ...heading } = await engine.readRun(source);
  study.close();
  lab.reset();
  restoreChoices(heading.choices);
  if (data && !(await hasRowsOf(heading))) await loadStoredFiles(heading, data);
  if (data && typeof source === "string") kept.storeRows(true);
  const status = report.phase === "finished" ? "finished" : "paused";
  const key = typeof source === "string" ? source : undefined;
  const lacksRows = !(await hasRowsOf(heading));
  await lab.show(
    { ...heading, settings: settingsOf(heading), report, status, key, number, lacksRows },
    { opensRead: "run" },
  );
}

function reporting(work: Promise<unknown>): void {
  useKept.setState({ problem: undefined });
  work.catch((error) => useKept.setState({ problem: describeFailure(error).message }));
}

export const kept = {
  openFile: (file: File) => reporting(open(file).then(() => show({ page: "lab" }))),
  open: ({ key, number }: RunRecord) => reporting(open(key!, number)),
  remove(runs: RunRecord[]): void {
    if (runs.includes(useLab.getState().current!)) study.stop();
    const gone = (run: RunRecord) => runs.some(({ id }) => id === run.id);
    const keys = runs.flatMap(({ key }) => key ?? []);
    const removal = keys.length > 0 ? engine.removeStored(keys) : Promise.resolve();
    reporting(
      removal.then(() =>
        useLab.setState(({ earlier }) => ({ earlier: earlier.filter((run) => !gone(run)) })),
      ),
    );
  },
  storeRows(storesRows: boolean): void {
    useKept.setState({ storesRows });
    void engine.storeRows(storesRows);
  },

  withdrawRows(name: string): void {
    kept.storeRows(false);
    void engine.dropStoredRows(name);
  },

  /** Once the user has dropped a saved run's files again, gives the run its rows if they are the right ones. */
  rejoin(run: RunRecord): void {
    reporting(
      hasRowsOf(run).then(async (same) => {
        if (same) await lab.show({ ...run, lacksRows: false }, { opensRead: "run" });
        else
          throw new Error(
            `These files do not give the rows that this run was trained on, which came from ${run.own?.name}.`,
          );
      }),
    );
  },
};

useSettings.subscribe(({ settings }, before) => {
  const changed = settings.dataset !== before.settings.dataset || settings.preset !== before.settings.preset;
  if (changed && useLab.getState().current?.isExample) lab.reset();
});

// Agreeing to keep one data set says nothing of the next.
useOwnData.subscribe(({ loaded }, before) => {
  if (loaded?.importer !== before.loaded?.importer && useKept.getState().storesRows) kept.storeRows(false);
});

// A run that is under way is noted in the tab's history entry, which a reload keeps and other tabs do not share.
useLab.subscribe(({ current }, before) => {
  const noted = (run?: RunRecord) => (run?.status === "finished" ? undefined : run?.key);
  if (noted(current) !== noted(before.current)) history.replaceState({ underWay: noted(current) }, "");
});

const underWay: string | undefined = history.state?.underWay;
void engine.listStored().then((listings) => {
  const stored = listings.map((listing, index): RunRecord => ({
    ...listing,
    id: -1 - index,
    number: index + 1,
    settings: settingsOf(listing),
    status: listing.report.phase === "finished" ? "finished" : "paused",
  }));
  const after = (run: RunRecord) => ({ ...run, number: run.number + stored.length });
  useLab.setState(({ current, earlier }) => ({
    current: current && after(current),
    earlier: [...earlier.map(after), ...stored.toReversed()],
  }));
  const interrupted = stored.find(({ key }) => key === underWay);
  if (interrupted && !useLab.getState().current) kept.open(interrupted);
  // The example is a courtesy, so failing to fetch it is no cause for alarm.
  else if (isPlainClassroom()) openExample().catch(() => {});
});
