import { type ViewIndex, forViews, joinViews } from "../../common/views";
import { NAMED_VIEWS, type NamedView, namesFor, problemWithNames, viewKeys } from "../../data/named-views";
import { partFor } from "../../data/options";
import { DATA_SETTING_NAMES } from "../../data/settings";
import { VIEW_SLOTS, testSlotOf } from "../../data/slots";
import {
  type Choices,
  onlyChoices,
  parseSetting,
  resolveSettings,
  textOf,
  withoutChoices,
} from "../../run/choices";
import { SETTINGS, type SettingName } from "../../run/settings-table";
import { splitViews } from "../../settings/value-types";
import type { Review } from "../../worker/import/importer";

/** The dialog's views as a list that can change, and back again as slots and settings. */
export type Arranged = Pick<Review, "slots" | "choices">;

export interface PlacedView extends NamedView {
  file: string;
  test?: string;
  /** Its own value of each setting that has one for each view. */
  values: Choices;
}

/** Columns are left out, since they are guessed again with the other roles. */
export const OF_EACH_VIEW = DATA_SETTING_NAMES.filter(
  (name) => SETTINGS[name].type.each && name !== "columns",
);

export const samePlace = (a: Pick<PlacedView, "file" | "part">) => (b: typeof a) =>
  a.file === b.file && a.part === b.part;

/** The views that have tables of their own. */
export function placedViews({ slots, choices }: Arranged): PlacedView[] {
  const settings = resolveSettings({ ...choices, dataset: "own" });
  const tables = viewKeys(settings).map((_, view) => ({
    file: slots[VIEW_SLOTS[view]] || (settings["y-part"] && slots.x) || "",
    part: partFor(VIEW_SLOTS[view], settings),
  }));
  const names = choices.view ? viewKeys(settings) : namesFor(tables);
  const valueOf = (name: SettingName, view: ViewIndex) =>
    forViews(splitViews(textOf(settings, name)), tables.length)[view];
  return tables.flatMap((table, view) => {
    const values = Object.fromEntries(OF_EACH_VIEW.map((name) => [name, valueOf(name, view)]));
    return table.file
      ? { ...table, name: names[view], test: slots[testSlotOf(VIEW_SLOTS[view])], values }
      : [];
  });
}

/** Empty text unsets a choice, or empties a slot. */
export function arrangementOf(views: PlacedView[]): Arranged {
  const choices: Choices = { view: NAMED_VIEWS.format(views), "view-test": "", "x-part": "", "y-part": "" };
  for (const name of OF_EACH_VIEW) {
    const usual = SETTINGS[name].fallback as string;
    const text = joinViews(views.map(({ values }) => values[name] ?? usual));
    choices[name] = text === usual ? "" : text;
  }
  const slots = VIEW_SLOTS.flatMap((slot, view) => [
    [slot, views[view]?.file ?? ""],
    [testSlotOf(slot), views[view]?.test ?? ""],
  ]);
  return {
    choices: { ...choices, "x-columns": "", "y-columns": "", columns: "" },
    slots: Object.fromEntries(slots),
  };
}

export interface ListedView extends PlacedView {
  on: boolean;
}

/** The views, and every other table that could be one, in the order of their files. `off` holds what is remembered of those. */
export function listedViews(review: Arranged & Pick<Review, "offered">, off: PlacedView[]): ListedView[] {
  const [{ slots, choices, offered = [] }, views] = [review, placedViews(review)];
  const tables = [...offered, ...views.filter((view) => !offered.some(samePlace(view)))];
  const names = namesFor(tables);
  const isDetails = samePlace({ file: slots.metadata ?? "", part: choices["metadata-part"] ?? "" });
  return tables.flatMap((table, place) => {
    const view = views.find(samePlace(table));
    if (view) return { ...view, on: true };
    if (isDetails(table) || [...views, ...off].some(({ test }) => test === table.file)) return [];
    const name = views.some((each) => each.name === names[place])
      ? `${names[place]} ${place + 1}`
      : names[place];
    return { ...table, name, values: {}, ...off.find(samePlace(table)), on: false };
  });
}

/**
 * What the user had changed, for a new guess whose views may stand in other places. A view that they switched off, or
 * made the sample details, does not come back.
 */
export function carriedEdits(
  edits: Arranged,
  before: Arranged,
  off: PlacedView[],
  guessed: Arranged,
): Arranged {
  const slots = edits.slots.metadata === undefined ? {} : { metadata: edits.slots.metadata };
  const choices = withoutChoices(edits.choices, [...OF_EACH_VIEW, "view", "view-test", "x-part", "y-part"]);
  const edited = OF_EACH_VIEW.filter((name) => name in edits.choices);
  const untouched = edited.length === 0 && !edits.choices.view && !slots.metadata;
  if (!guessed.choices.view || untouched) return { slots, choices };
  const [old, all] = [placedViews(before), placedViews(guessed)];
  const unwanted = [...off, { file: slots.metadata ?? "", part: edits.choices["metadata-part"] ?? "" }];
  const wanted = all.filter((view) => !unwanted.some(samePlace(view)));
  const views = (wanted.length >= 2 ? wanted : all).map((view) => {
    const same = old.find(samePlace(view));
    const values = { ...view.values, ...onlyChoices(same?.values ?? {}, edited) };
    return { ...view, values, name: same && edits.choices.view ? same.name : view.name };
  });
  const named = problemWithNames(views.map(({ name }) => name))
    ? views.map((view) => ({ ...view, name: all.find(samePlace(view))!.name }))
    : views;
  const arranged = arrangementOf(named);
  return { slots: { ...arranged.slots, ...slots }, choices: { ...choices, ...arranged.choices } };
}

/** The files of the views that a link names, if the dropped files have them all. */
export function slotsNamed(view: string, listed: ListedView[]): Arranged["slots"] | undefined {
  const found = parseSetting("view", view).map(
    ({ name, part }) =>
      listed.find((each) => each.name === name) ?? listed.find((each) => part && each.part === part),
  );
  return found.length > 0 && found.every((each) => each !== undefined)
    ? arrangementOf(found).slots
    : undefined;
}
