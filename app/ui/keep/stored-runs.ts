/** Opening and deleting runs that were saved to a file or kept by the browser. */
import { create } from "zustand";
import { describeFailure } from "../../common/errors";
import { SHAPING_NAMES } from "../../experiment/data-settings";
import { sameFingerprint } from "../../experiment/own-data";
import { onlyChoices } from "../../experiment/settings";
import { type RunHeading, type StoredFiles, settingsOf } from "../../saving/saved-run";
import { engine } from "../engine-client";
import { startImporter } from "../import-client";
import { type RunRecord, lab, useLab } from "../lab-store";
import { ownSummaryFor, useOwnData } from "../own-store";
import { describeOwn, restoreChoices, showPage } from "../settings-store";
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
    { opensRead: true },
  );
}

function reporting(work: Promise<unknown>): void {
  useKept.setState({ problem: undefined });
  work.catch((error) => useKept.setState({ problem: describeFailure(error).message }));
}

export const kept = {
  openFile: (file: File) => reporting(open(file).then(() => showPage("lab"))),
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

  /** Once the user has dropped a saved run's files again, gives the run its rows if they are the right ones. */
  rejoin(run: RunRecord): void {
    reporting(
      hasRowsOf(run).then(async (same) => {
        if (same) await lab.show({ ...run, lacksRows: false }, { opensRead: true });
        else
          throw new Error(
            `These files do not give the rows that this run was trained on, which came from ${run.own?.name}.`,
          );
      }),
    );
  },
};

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
});
