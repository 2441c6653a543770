import { Gate } from "../common/gate";
import type { Dataset } from "../data/dataset";
import { prepareInSteps } from "../data/prepare";
import { SHAPING_NAMES } from "../data/settings";
import type { Tables } from "../data/sources/table-reader";
import { gated } from "../math/steps";
import { METHODS, METHOD_NAMES, type MethodName } from "../methods/registry";
import { SIMPLEST } from "./cautions";
import { type Choices, checkCounts, resolveSettings, sameSettings } from "./choices";
import { type DataSummary, summarise } from "./data-summary";
import { scheduleOf } from "./preflight";
import type { Settings } from "./settings-table";

export interface PreparedRows {
  data: Dataset;
  summary: DataSummary;
}

/** Gives the rows that a user's tables make under some choices. The last are kept, since every trial asks for the same. */
export class Preparer {
  private last: { settings: Settings; searched: MethodName[]; rows: PreparedRows } | undefined;

  constructor(
    private readonly tablesFor: (settings: Settings) => Promise<Tables>,
    private readonly gate = new Gate(),
  ) {}

  /** The rows alone, with no search for any default. */
  async dataset(choices: Choices): Promise<Dataset> {
    const [settings, { last }] = [resolveSettings({ ...choices, dataset: "own" }), this];
    if (last && sameShaping(last.settings, settings, last.rows.summary.availableRows)) return last.rows.data;
    return (await gated(prepareInSteps(await this.tablesFor(settings), settings), this.gate)).data;
  }

  /** With `methodAlone`, no default is searched for unless the choices' own method could use it. */
  async rows(choices: Choices, { methodAlone = false } = {}): Promise<PreparedRows> {
    checkCounts({ ...choices, dataset: "own" });
    const settings = resolveSettings({ ...choices, dataset: "own" });
    const needed = METHOD_NAMES.filter((method) => {
      const { ridge } = METHODS[method];
      const named = (choices.method ?? method) === method;
      const given = ridge && (choices[ridge] ?? (named && choices.ridge));
      // A training is measured against the simplest method, which must then be at its best.
      return !methodAlone || (!given && (named || (method === SIMPLEST && scheduleOf(settings))));
    });
    const { last } = this;
    const serves = last && needed.every((method) => last.searched.includes(method));
    if (serves && sameShaping(last.settings, settings, last.rows.summary.availableRows)) return last.rows;

    this.last = undefined;
    const prepared = await gated(prepareInSteps(await this.tablesFor(settings), settings), this.gate);
    const rows = {
      data: prepared.data,
      summary: await summarise(prepared, (method) => needed.includes(method), this.gate),
    };
    this.last = { settings, searched: needed, rows };
    return rows;
  }
}

function sameShaping(a: Settings, b: Settings, available: number): boolean {
  const plain = (settings: Settings) => ({
    ...settings,
    fold: Math.max(1, settings.fold),
    "train-rows": Math.min(available, settings["train-rows"]),
  });
  return sameSettings(plain(a), plain(b), SHAPING_NAMES);
}
