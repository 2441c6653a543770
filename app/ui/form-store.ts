/** The form is the draft of the next run, and the link always holds it. It never describes a run that has started. */
import { create } from "zustand";
import { USUAL_SET, builtInOf } from "../data/sets/registry";
import { DATA_SETTING_NAMES } from "../data/settings";
import {
  type Choices,
  formatSetting,
  miscounts,
  onlyChoices,
  parseSetting,
  resolveSettings,
  textOf,
  withMethodRidge,
  withoutChoices,
} from "../run/choices";
import type { DataSummary } from "../run/data-summary";
import { type Display, type Link, formatLink, parseLink, placeIn } from "../run/link";
import { type Origin, layoutOf } from "../run/run-spec";
import { SETTINGS, type SettingName, type Settings } from "../run/settings-table";
import { isPreparedAs } from "../worker/session/session-view";
import { useSession } from "./engine-client";

interface FormState extends Omit<Link, "onPage"> {
  /** The controls of the Playground and of each lesson. The link holds those on show, and the rest wait here. */
  places: Record<string, Record<string, string>>;
  settings: Settings;
  /** What is known of the loaded data, while it is the data set. */
  summary?: DataSummary;
  /** Fields that hold text which is not a valid value. Nothing trains while there are any. */
  invalid: Choices;
  linkProblems: string[];
}

/** The choices that say how files become rows. They belong to those files. */
export const OF_THE_FILES: SettingName[] = [...DATA_SETTING_NAMES, "train-rows", "data-version"];

/** Choices about `files` other than the loaded ones give way to the loaded files' own. */
function settled(given: Choices, files: string | undefined) {
  const loaded = given.dataset === "own" ? useSession.getState().loaded : undefined;
  const layout = loaded && layoutOf(loaded.origin);
  const foreign = loaded && files !== undefined && files !== layout;
  const choices = foreign
    ? { ...withoutChoices(given, OF_THE_FILES), ...onlyChoices(loaded.choices, OF_THE_FILES) }
    : given;
  const settings = resolveSettings(choices, loaded?.summary);
  const methodIsKnown = given.dataset !== "own" || loaded || given.method;
  return {
    choices: methodIsKnown ? withMethodRidge(choices, settings.method) : choices,
    settings,
    summary: loaded?.summary,
    files: given.dataset === "own" ? (layout ?? files) : undefined,
  };
}

function fromLink(before?: FormState): FormState {
  const { choices, files, problems, display: linked, onPage = {} } = parseLink(location.hash);
  // Only a link to the lessons names one, and the way back to them should lead to the same.
  const display = before && linked.page !== "lessons" ? { ...linked, lesson: before.display.lesson } : linked;
  const places = { ...before?.places, [placeIn(display)]: onPage };
  return { ...settled(choices, files), display, places, invalid: {}, linkProblems: problems };
}

export const useForm = create<FormState>(() => fromLink());

/** The event comes a moment after the address changes, and meanwhile the old page may have written its own link over it. */
export function readLink({ newURL }: HashChangeEvent): void {
  history.replaceState(history.state, "", newURL);
  useForm.setState(fromLink);
}

const NOTHING = {};

export function usePageTexts(): Record<string, string> {
  return useForm(({ places, display }) => places[placeIn(display)] ?? NOTHING);
}

/** Browsers limit how often a page may change its address, and a slider changes often. */
const LINK_REST_MS = 150;
let linkTimer: ReturnType<typeof setTimeout> | undefined;

/** Sets controls of the Playground, or of the lesson on show. Undefined returns one to its default. */
export function setOnPage(changes: Record<string, string | undefined>): void {
  useForm.setState(({ places, display }) => {
    const texts = Object.entries({ ...places[placeIn(display)], ...changes }).filter(
      ([, text]) => text !== undefined,
    );
    return { places: { ...places, [placeIn(display)]: Object.fromEntries(texts) as Record<string, string> } };
  });
  clearTimeout(linkTimer);
  linkTimer = setTimeout(() => history.replaceState(history.state, "", linkTo({})), LINK_REST_MS);
}

/** Returns every control of the lesson on show to its default, and then sets these. */
export function resetPage(texts: Record<string, string | undefined>): void {
  const { places, display } = useForm.getState();
  setOnPage({
    ...Object.fromEntries(Object.keys(places[placeIn(display)] ?? {}).map((name) => [name, undefined])),
    ...texts,
  });
}

function commit(choices: Choices, invalid: Choices, files: string | undefined): void {
  useForm.setState({ ...settled(choices, files), invalid, linkProblems: [] });
  history.replaceState(history.state, "", linkTo({}));
}

/** The loaded data has changed, and with it the defaults. */
export function settleForm(): void {
  const { choices, invalid, files } = useForm.getState();
  if (choices.dataset === "own") commit(choices, invalid, files);
}

function linkTo(changes: Partial<Display>, { choices, display, files, places } = useForm.getState()): string {
  const shown = { ...display, ...changes };
  return formatLink(choices, shown, files, places[placeIn(shown)]);
}

export function show(changes: Partial<Display>): void {
  location.hash = linkTo(changes);
}

/** Gives the present link, with some changes to what it displays. */
export function useLinkTo(): (changes: Partial<Display>) => string {
  const form = useForm();
  return (changes) => linkTo(changes, form);
}

export function choose(name: SettingName, text: string): void {
  const { choices, invalid, summary, files } = useForm.getState();
  const isMiscounted = () => miscounts({ ...choices, [name]: text }).some(({ setting }) => setting === name);
  if (SETTINGS[name].type.parse(text.trim()) === undefined || isMiscounted()) {
    useForm.setState({ invalid: { ...invalid, [name]: text } });
    return;
  }
  // The link holds only what differs from the preset.
  const others = withoutChoices(choices, [name]);
  const value = formatSetting(name, parseSetting(name, text));
  const isUsual = name !== "dataset" && value === textOf(resolveSettings(others, summary), name);
  commit(isUsual ? others : { ...others, [name]: value }, withoutChoices(invalid, [name]), files);
}

/** The choices that say where and how a recipe runs, and so outlast a change of preset. */
export const BESIDE_PRESET: SettingName[] = [
  "dataset",
  "seed",
  "backend",
  "data-version",
  ...DATA_SETTING_NAMES,
];

export function choosePreset(preset: string): void {
  const { choices, settings } = useForm.getState();
  const data = settings.dataset === USUAL_SET ? {} : { dataset: settings.dataset };
  leaveHistoryEntry();
  restoreChoices({ ...onlyChoices(choices, BESIDE_PRESET), ...data, preset });
}

/** A model's settings suit only the data that they were chosen for, so a change of data starts them afresh. */
export function chooseData(choices: Choices): void {
  leaveHistoryEntry();
  restoreChoices({ ...onlyChoices(useForm.getState().choices, ["seed", "backend"]), ...choices });
}

/** A change that replaces the whole form is one that the browser's Back should undo. */
function leaveHistoryEntry(): void {
  history.pushState(history.state, "", location.href);
}

/** `origin` holds the files that the choices were made for, if those may not be the present ones. */
export function restoreChoices(choices: Choices, origin?: Origin): void {
  const { loaded } = useSession.getState();
  commit(choices, {}, origin ? layoutOf(origin) : loaded ? undefined : useForm.getState().files);
}

export function dismissLinkProblems(): void {
  const { choices, invalid, files } = useForm.getState();
  commit(choices, invalid, files);
}

export function isSpeech({ settings, summary }: Pick<FormState, "settings" | "summary">): boolean {
  return builtInOf(settings)?.utterance !== undefined || summary?.recordings === true;
}

export function useDataIsReady(): boolean {
  const loaded = useSession((state) => state.loaded);
  const choices = useForm((state) => state.choices);
  return choices.dataset !== "own" || Boolean(loaded && !loaded.failure && isPreparedAs(loaded, choices));
}
