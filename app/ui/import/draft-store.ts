/** The import dialog's state. Nothing in it touches the loaded data or the runs until the user accepts it. */
import { transfer } from "comlink";
import { create } from "zustand";
import { distinctNames } from "../../data/files/table";
import { sameRows } from "../../data/fingerprints";
import { ROLE_SETTINGS } from "../../data/options";
import { isPicture } from "../../data/pictures/names";
import { DATA_SETTING_NAMES, READING_SETTINGS, SHAPING_NAMES } from "../../data/settings";
import type { Slot } from "../../data/slots";
import { onlyChoices, withoutChoices, type Choices } from "../../run/choices";
import { layoutOf } from "../../run/run-spec";
import type { SettingName } from "../../run/settings-table";
import { looksLikeRunFile } from "../../saving/format";
import type { Guessing, ImportProgress, Review } from "../../worker/import/importer";
import type { RunRecord } from "../../worker/session/session-view";
import { lab, mayInterrupt } from "../actions";
import { engine, useSession } from "../engine-client";
import { chooseData, OF_THE_FILES, restoreChoices, useForm } from "../form-store";
import { startImporter, type ImportClient } from "../import-client";
import {
  arrangementOf,
  carriedEdits,
  listedViews,
  placedViews,
  samePlace,
  slotsNamed,
  type PlacedView,
} from "./arrangement";
import { keptChoices, restoredRoles, withRolesKept, type KeptRoles } from "./kept-roles";
import { keptApart } from "./picture-sets";

interface Draft extends Review {
  open: boolean;
  files: File[];
  /** Set while the importer works. */
  progress?: ImportProgress;
  /** Whether this is the loaded data again, or the data of the link, so that the model's settings still apply. */
  keepsModel: boolean;
  /** Whether the choices came with the link, and were not made for these very files. */
  linked?: "followed" | "offered";
  /** What the user has changed since the guess. It outlasts the adding of a file. */
  edits: Pick<Review, "choices" | "slots">;
  keptRoles: KeptRoles;
  /** The views that the user has switched off, each with its settings. */
  off: PlacedView[];
  /** Whether "Use this data" was pressed while the importer was still at work. */
  accepting: boolean;
}

const UNREVIEWED = {
  reasons: [],
  parts: {},
  previews: {},
  utterances: undefined,
  pictures: undefined,
  unused: undefined,
  offered: undefined,
  summary: undefined,
  origin: undefined,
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
  linked: undefined,
  edits: { choices: {}, slots: {} },
  keptRoles: {},
  off: [],
  accepting: false,
};

const OF_ONE_FILE = ["x-part", "y-part", "skip-rows", "skip-columns"] as const;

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
  const started = (importer ??= startImporter(
    (progress) => importer === started && useDraft.setState({ progress }),
  ));
  const result = await started.review({ files, slots, choices }, guessing);
  if (importer !== started) return;
  const next = waiting && (guessing === "roles" ? guessing : waiting);
  waiting = undefined;
  useDraft.setState({ progress: undefined });
  if (next) return review(next);
  useDraft.setState({ ...UNREVIEWED, ...result, reasons: guessing === "nothing" ? reasons : result.reasons });
  const state = useDraft.getState();
  const restored = guessing === "roles" && restoredRoles(state.keptRoles, state);
  if (restored) return changeAndReview(restored, "nothing");
  if (
    guessing === "nothing" &&
    [...ROLE_SETTINGS, ...OF_ONE_FILE].some((name) => name in state.edits.choices)
  )
    useDraft.setState({ keptRoles: withRolesKept(state.keptRoles, state) });
  if (!state.accepting) return;
  useDraft.setState({ accepting: false });
  await draft.accept();
}

/** Empty text unsets a choice. */
function withoutEmpty(choices: Choices): Choices {
  return Object.fromEntries(Object.entries(choices).filter(([, text]) => text));
}

function changeAndReview(changes: Choices, guessing: Guessing, slots: Draft["slots"] = {}): Promise<void> {
  useDraft.setState((state) => ({
    choices: withoutEmpty({ ...state.choices, ...changes }),
    slots: { ...state.slots, ...slots },
    edits: {
      choices: {
        // Roles are guessed afresh, and the user's own come back by name from `keptRoles`.
        ...withoutChoices(state.edits.choices, guessing === "nothing" ? [] : ROLE_SETTINGS),
        ...Object.fromEntries(
          Object.entries(changes).filter(
            ([name, text]) => text !== (state.choices[name as SettingName] ?? ""),
          ),
        ),
      },
      slots: { ...state.edits.slots, ...slots },
    },
  }));
  return review(guessing);
}

function stopImporter(): void {
  importer?.stop();
  importer = waiting = undefined;
}

async function startWith(files: File[]): Promise<void> {
  if (useDraft.getState().progress) stopImporter();
  const { choices } = useForm.getState();
  const before = useDraft.getState();
  const { keptRoles, off } = files.length > 0 ? before : CLOSED;
  useDraft.setState({
    ...CLOSED,
    open: true,
    files,
    keptRoles,
    off,
    choices: onlyChoices(choices, ["seed"]),
  });
  if (files.length === 0) return;
  await review("layout");

  const { current, loaded } = useSession.getState();
  if (useDraft.getState().files !== files) return;
  if (before.slots.x && (await keepEdits(before))) return;
  if (current?.lacksRows && (await followRun(current, files))) return;
  if (choices.dataset !== "own" || loaded || useDraft.getState().files !== files) return;

  // The link says how some files were prepared. Its word is taken only if these may be those files.
  const [{ files: theirs }, { origin }] = [useForm.getState(), useDraft.getState()];
  const same = origin && theirs === layoutOf(origin);
  const hasChoices = DATA_SETTING_NAMES.some((name) => name in choices);
  useDraft.setState({
    keepsModel: same || theirs === undefined,
    linked: hasChoices && !same ? "offered" : undefined,
  });
  if (hasChoices && (same || theirs === undefined)) await followLink(same ? undefined : "followed");
}

/** Puts the user's own choices on top of a new guess. Those about a view's columns hold only while it has the same file. */
async function keepEdits(before: Draft): Promise<boolean> {
  const [guessed, { slots: old, keepsModel }] = [useDraft.getState(), before];
  const named = Boolean(before.choices.view || guessed.choices.view);
  const edits = named ? carriedEdits(before.edits, before, before.off, guessed) : before.edits;
  const present = Object.entries(edits.slots).filter(
    ([, name]) => !name || guessed.files.some((file) => file.name === name),
  );
  const slots = { ...guessed.slots, ...Object.fromEntries(present) };
  const sameViews = named ? guessed.choices.view : slots.x === old.x && (slots.y || "") === (old.y || "");
  const ofViews = sameViews ? edits.choices : keptChoices(guessed.keptRoles, { ...guessed, slots });
  const choices = {
    ...withoutChoices(edits.choices, [...ROLE_SETTINGS, ...OF_ONE_FILE]),
    ...onlyChoices(ofViews, OF_ONE_FILE),
  };
  if (present.length + Object.keys({ ...edits.choices, ...ofViews }).length === 0 && !keepsModel)
    return false;
  useDraft.setState({ keepsModel, edits: { choices, slots: Object.fromEntries(present) } });
  // The user's ways of reading decide the columns, so they come before the roles.
  const reading = onlyChoices(choices, Object.keys(READING_SETTINGS) as SettingName[]);
  useDraft.setState({ slots, choices: withoutEmpty({ ...guessed.choices, ...reading }) });
  await review("roles");
  if (useDraft.getState().files === guessed.files) draft.change(choices);
  return true;
}

/** Reviews the files under other choices, and goes back to the present ones unless the outcome `fits`. */
async function attempt(changes: Partial<Draft>, fits: (outcome: Draft) => unknown): Promise<boolean> {
  const before = useDraft.getState();
  useDraft.setState({ ...changes, keepsModel: true });
  await review("nothing");
  const outcome = useDraft.getState();
  if (outcome.files !== before.files || fits(outcome)) return true;
  useDraft.setState(before);
  return false;
}

function followLink(linked: Draft["linked"], always = false): Promise<boolean> {
  const choices = onlyChoices(useForm.getState().choices, SHAPING_NAMES);
  const now = useDraft.getState();
  const slots = { ...now.slots, ...slotsNamed(choices.view ?? "", listedViews(now, now.off)) };
  return attempt(
    { choices, slots, linked, reasons: [{ text: "The choices are those in the link." }] },
    ({ failure }) => always || !failure,
  );
}

/** For a run that is open without its rows. The files are taken as its own only if they give exactly those. */
async function followRun({ userData, choices, number }: RunRecord, files: File[]): Promise<boolean> {
  const named =
    userData!.slots.x &&
    Object.values(userData!.slots).every((name) => files.some((file) => file.name === name));
  const { slots } = useDraft.getState();
  const changes = {
    choices: onlyChoices(choices, SHAPING_NAMES),
    reasons: [
      { text: `These files give the rows of run ${number}, so they are prepared as they were for it.` },
    ],
  };
  const fits = ({ summary }: Draft) => summary && sameRows(summary, userData!);
  if (
    (named && (await attempt({ ...changes, slots: userData!.slots }, fits))) ||
    (await attempt(changes, fits)) ||
    (slots.y && (await attempt({ ...changes, slots: { ...slots, x: slots.y, y: slots.x } }, fits)))
  )
    return true;
  const reason = `These files do not give the rows of run ${number}, which came from ${userData!.name}. They are taken as new data.`;
  useDraft.setState(({ reasons }) => ({ reasons: [{ text: reason }, ...reasons] }));
  return false;
}

export const draft = {
  utterance: (name?: string) => importer?.utterance(name),
  open: () => useDraft.setState({ open: true }),
  edit(): void {
    const { loaded } = useSession.getState();
    if (!loaded) return;
    const { files, choices, origin } = loaded;
    const edits = { choices, slots: origin.slots };
    useDraft.setState({ ...CLOSED, open: true, files, ...edits, edits, keepsModel: true });
    void review("nothing");
  },
  /** A saved run is opened, and anything else is data. */
  async take(files: File[]): Promise<void> {
    if (files.length === 0) return draft.open();
    const startOf = (file: File) => file.slice(0, 100).text();
    const isRun = (file: File) => startOf(file).then(looksLikeRunFile, () => false);
    const marks = await Promise.all(files.map((file) => !isPicture(file) && isRun(file)));
    const [run, data] = [files.find((_, index) => marks[index]), files.filter((_, index) => !marks[index])];
    if (run) {
      draft.cancel();
      await lab.openFile(run);
    }
    if (data.length > 0) draft.add(data);
  },
  add(given: File[]): void {
    const [old, added] = keptApart(useDraft.getState().files, given);
    // A file that comes again, or comes corrected, takes the place of the first.
    const coming = new Set(added.map(({ name }) => name));
    const all = [...old.filter(({ name }) => !coming.has(name)), ...added];
    const names = distinctNames(all.map(({ name }) => name));
    void startWith(
      all.map((file, index) => (file.name === names[index] ? file : new File([file], names[index]))),
    );
  },
  remove: (file: File) => void startWith(useDraft.getState().files.filter((each) => each !== file)),

  removeAll: () => void startWith([]),
  change(changes: Choices, guessing: Guessing = "nothing", slots: Partial<Record<Slot, string>> = {}): void {
    void changeAndReview(changes, guessing, slots);
  },
  /** Makes these the views, in this order. */
  arrange(views: PlacedView[], changes: Choices = {}, moved: Draft["slots"] = {}): void {
    const before = useDraft.getState();
    const off = [...placedViews(before), ...before.off].filter((view) => !views.some(samePlace(view)));
    const { choices, slots } = arrangementOf(views);
    useDraft.setState({ off });
    draft.change({ ...choices, ...changes }, "roles", { ...slots, ...moved });
  },

  /** Shows a change of roles at once, ahead of the importer's answer. */
  showRoles: (previews: Review["previews"]) => useDraft.setState({ previews }),
  cancel(): void {
    stopImporter();
    useDraft.setState(CLOSED);
  },
  followLink: () => void followLink("followed", true),
  guessAfresh(): void {
    const choices = onlyChoices(useForm.getState().choices, ["seed"]);
    useDraft.setState({ choices, linked: "offered", keptRoles: {}, off: [] });
    void review("layout");
  },
  async accept(): Promise<void> {
    const { files, keepsModel, choices, summary, origin, progress } = useDraft.getState();
    const client = importer;
    if (client && progress) return useDraft.setState({ accepting: true });
    if (!client || !summary || !origin || !mayInterrupt()) return;
    importer = undefined;
    useDraft.setState({ progress: { doing: "Loading" } });
    // The rows go straight from the importer's worker to the engine's, and never pass through the page.
    const port = await client.port();
    await engine.load(transfer(port, [port]), { origin, files, choices, summary });
    const [form, { current }] = [useForm.getState(), useSession.getState()];
    if (current?.userData) lab.takeSettings(current);
    else if (keepsModel)
      restoreChoices({ ...withoutChoices(form.choices, OF_THE_FILES), ...choices, dataset: "own" });
    else chooseData({ ...choices, dataset: "own" });
    useDraft.setState(CLOSED);
  },
};
