/** The search of §4.1. The method says which settings it varies, and over what ranges. */
import { badInput } from "../common/errors";
import { Random } from "../math/random";
import { clamp } from "../math/statistics";
import { STREAMS } from "../math/streams";
import { type MethodDetails, METHODS } from "../methods/registry";
import { type Candidate, Search } from "../optimize/search";
import { type Choices, textOf, withoutChoices } from "../run/choices";
import type { Settings } from "../run/settings-table";
import { bestTrial, type Outcome, type Trial, trialOf } from "./study";

export interface TuningNeeds {
  choices: Choices;
  resolve(choices: Choices): Settings;
  /** Runs the method with these changes, on data that has no test rows. */
  attempt(changes: Choices): Promise<Outcome>;
}

/** The first trial is the user's settings, and the second is the defaults. Returns the best trial. */
export async function tune(budget: number, { choices, resolve, attempt }: TuningNeeds): Promise<Trial> {
  const settings = resolve(choices);
  const method = METHODS[settings.method];
  const trials: Trial[] = [];
  let details: MethodDetails | undefined;
  async function score(changes: Choices): Promise<number> {
    const known = trials.find((trial) => JSON.stringify(trial.settings) === JSON.stringify(changes));
    if (known || trials.length === budget) return known?.dev ?? -Infinity;
    const outcome = await attempt(changes);
    details ??= outcome.details[settings.method];
    trials.push(trialOf(outcome));
    return trials[trials.length - 1].dev ?? -Infinity;
  }

  const searched = method.search(settings);
  const reset = searched.flatMap(({ name, keepsUsersValue }) =>
    keepsUsersValue ? [] : name === "ridge" ? method.ridge! : name,
  );
  const starts = [settings, resolve(withoutChoices(choices, reset))];
  const textsOf = (start: Settings): Choices =>
    Object.fromEntries(searched.map(({ name }) => [name, textOf(start, name)]));
  const scores = [await score(textsOf(starts[0])), await score(textsOf(starts[1]))];

  const dimensions = method.search(settings, details);
  const pointOf = (start: Settings): Candidate =>
    dimensions.map(({ range: [least, most], read }) =>
      read(start).map((value) => clamp(Math.log(value / least) / Math.log(most / least), 0, 1)),
    );
  const search = new Search(pointOf(settings), budget, new Random(STREAMS.search, settings.seed));
  starts.forEach((start, index) => search.tell(pointOf(start), scores[index]));
  // A point that rounds to an earlier trial costs nothing, so the loop needs a bound of its own.
  for (let proposals = 0; trials.length < budget && proposals < 20 * budget; proposals++) {
    const point = search.propose();
    const changes = dimensions.map(({ name, range: [least, most], write }, i) => [
      name,
      write(point[i].map((x) => least * (most / least) ** x)),
    ]);
    search.tell(point, await score(Object.fromEntries(changes)));
  }

  const best = bestTrial(trials);
  if (!best) throw badInput(`Every trial failed. The first: ${trials[0].failure}`);
  return best;
}
