/** The import dialog's state. Nothing in it touches the loaded data or the runs until the user accepts it. */
import { create } from "zustand";
import { counted } from "../../common/format";
import { distinctNames } from "../../data/files/table";
import type { Slot } from "../../data/own/options";
import { DATA_SETTING_NAMES, SHAPING_NAMES } from "../../experiment/data-settings";
import { type Choices, onlyChoices } from "../../experiment/settings";
import { looksLikeRunFile } from "../../saving/saved-run";
import type { Guessing, ImportProgress, Review } from "../../worker/importer";
import { type ImportClient, startImporter } from "../import-client";
import { kept } from "../keep/stored-runs";
import { lab, useLab } from "../lab-store";
import { useOwnData } from "../own-store";
import { chooseData, describeOwn, restoreChoices, useSettings } from "../settings-store";

interface Draft extends Review {
  open: boolean;
  files: File[];
  /** Set while the importer works. */
  progress?: ImportProgress;
  /** Whether this is the loaded data again, or the data of the link, so that the model's settings still apply. */
  keepsModel: boolean;
}

const UNREVIEWED = {
  reasons: [],
  parts: {},
  previews: {},
  utterances: undefined,
  summary: undefined,
  failure: undefined,
};
const CLOSED: Draft = {
  ...UNREVIEWED,
  open: false,
  files: [],
  slots: {},
  choices: {},
  progress: undefined,
  keepsModel: false,
};

export const useDraft = create<Draft>(() => CLOSED);

let importer: ImportClient | undefined;
/** Changes made while the importer works are reviewed together when it is done. */
let waiting: Guessing | undefined;

async function review(guessing: Guessing): Promise<void> {
  const { files, slots, choices, progress, reasons } = useDraft.getState();
  if (progress) {
    if (waiting !== "roles") waiting = guessing;
    return;
  }
  useDraft.setState({ progress: { doing: "Reading" } });
  const own = (importer ??= startImporter((progress) => importer === own && useDraft.setState({ progress })));
  const result = await own.review({ files, slots, choices }, guessing);
  if (importer !== own) return;
  const next = waiting && (guessing === "roles" ? guessing : waiting);
  waiting = undefined;
  useDraft.setState({ progress: undefined });
  if (next) return review(next);
  useDraft.setState({ ...UNREVIEWED, ...result, reasons: guessing === "nothing" ? reasons : result.reasons });
}

function stopImporter(): void {
  importer?.stop();
  importer = waiting = undefined;
}

async function startWith(files: File[]): Promise<void> {
  if (useDraft.getState().progress) stopImporter();
  const { choices } = useSettings.getState();
  useDraft.setState({ ...CLOSED, open: true, files, choices: onlyChoices(choices, ["seed"]) });
  if (files.length === 0) return;
  await review("layout");

  // After a reload, the link still says how the files were prepared. It is followed if it fits them.
  const guessed = useDraft.getState();
  const linked =
    choices.dataset === "own" && (!useOwnData.getState().loaded || useLab.getState().current?.lacksRows);
  if (!linked || guessed.files !== files) return;
  useDraft.setState({ keepsModel: true });
  if (!DATA_SETTING_NAMES.some((name) => name in choices)) return;
  useDraft.setState({
    choices: onlyChoices(choices, SHAPING_NAMES),
    reasons: ["The choices are those in the link."],
  });
  await review("nothing");
  const followed = useDraft.getState();
  if (followed.files === files && followed.failure) useDraft.setState(guessed);
}

export const draft = {
  utterance: (name?: string) => importer?.utterance(name),
  open: () => useDraft.setState({ open: true }),
  edit(): void {
    const { loaded } = useOwnData.getState();
    if (!loaded) return;
    useDraft.setState({ ...CLOSED, ...loaded.review, open: true, files: loaded.files, keepsModel: true });
    void review("nothing");
  },
  /** A saved run is opened, and anything else is data. */
  async take(files: File[]): Promise<void> {
    if (files.length === 0) return draft.open();
    const start = await files[0]
      .slice(0, 100)
      .text()
      .catch(() => "");
    if (!looksLikeRunFile(start)) return draft.add(files);
    draft.cancel();
    kept.openFile(files[0]);
  },
  add(added: File[]): void {
    const { files, failure } = useDraft.getState();
    // A file that comes again, or comes corrected, takes the place of the first.
    const replaces = (file: File, old: File) =>
      file.name === old.name &&
      (failure !== undefined || (file.size === old.size && file.lastModified === old.lastModified));
    const all = [...files.filter((old) => !added.some((file) => replaces(file, old))), ...added];
    const names = distinctNames(all.map(({ name }) => name));
    void startWith(
      all.map((file, index) => (file.name === names[index] ? file : new File([file], names[index]))),
    );
  },
  remove: (file: File) => void startWith(useDraft.getState().files.filter((each) => each !== file)),
  /** Empty text unsets a choice. */
  change(changes: Choices, guessing: Guessing = "nothing", slots: Partial<Record<Slot, string>> = {}): void {
    useDraft.setState((state) => ({
      choices: Object.fromEntries(
        Object.entries({ ...state.choices, ...changes }).filter(([, text]) => text),
      ),
      slots: { ...state.slots, ...slots },
    }));
    void review(guessing);
  },
  /** Shows a change of roles at once, ahead of the importer's answer. */
  showRoles: (previews: Review["previews"]) => useDraft.setState({ previews }),
  cancel(): void {
    stopImporter();
    useDraft.setState(CLOSED);
  },
  accept(): void {
    const { files, keepsModel, ...reviewed } = useDraft.getState();
    if (!importer || !reviewed.summary || reviewed.progress) return;
    const { current } = useLab.getState();
    lab.reset();
    useOwnData.getState().loaded?.importer.stop();
    useOwnData.setState({ loaded: undefined });
    const model = Object.entries(useSettings.getState().choices).filter(
      ([name]) => !DATA_SETTING_NAMES.some((each) => each === name) && name !== "train-rows",
    );
    if (keepsModel) restoreChoices({ ...Object.fromEntries(model), ...reviewed.choices });
    else chooseData({ ...reviewed.choices, dataset: "own" });
    const name = reviewed.utterances
      ? counted(reviewed.utterances, "recording")
      : [...new Set([reviewed.slots.x, reviewed.slots.y].filter(Boolean))].join(" and ");
    useOwnData.setState({ loaded: { name, files, importer, review: reviewed } });
    describeOwn(reviewed.summary);
    importer = undefined;
    useDraft.setState(CLOSED);
    if (current?.lacksRows && keepsModel) kept.rejoin(current);
  },
};
