import { badInput, LabError } from "../common/errors";
import { Gate } from "../common/gate";
import { say } from "../common/wording";
import { Features } from "../data/features";
import { fingerprintsOf, sameRows } from "../data/fingerprints";
import { prepareInSteps } from "../data/prepare";
import { openSources, sourceOf } from "../data/sources/open-sources";
import type { Tables } from "../data/sources/table-reader";
import { gated } from "../math/steps";
import { featuresFor } from "../run/features-for";
import type { SavedRun } from "./saved-run";

/** A saved run's own rows again, from the tables that it was trained on. Any others are refused. */
export async function featuresAgain(
  { settings, userData }: SavedRun,
  tables: Tables,
  gate: Gate,
): Promise<Features> {
  const refusal = `These are not the rows that the run was trained on, which came from ${userData!.name}.`;
  const { data } = await gated(prepareInSteps(tables, settings), gate).catch((error) => {
    throw error instanceof LabError ? badInput(say`${refusal} ${error.wording}`) : error;
  });
  if (!sameRows(fingerprintsOf(data), userData!)) throw badInput(refusal);
  return featuresFor(data, settings);
}

/** Undefined unless the run was saved with its files, and those are tables. */
export function includedTables({ files, userData, settings }: SavedRun): Promise<Tables> | undefined {
  if (!files || !userData?.slots.x || userData.inFolders) return undefined;
  const sources = new Map(
    files.map(({ name, bytes }) => [name, sourceOf(new File([bytes as Uint8Array<ArrayBuffer>], name))]),
  );
  return openSources(
    Object.fromEntries(
      Object.entries(userData.slots).flatMap(([slot, name]) =>
        sources.has(name) ? [[slot, sources.get(name)]] : [],
      ),
    ),
  ).tables(settings);
}
