/** Small runs for the tests of a session. */
import { readRunFile } from "../app/saving/run-file";
import { csv } from "./file-writers";
import { linkedRows, named } from "./simulated-studies";

function pair(seed, widths) {
  const [x, y] = linkedRows(seed, 80, widths);
  return { [`first-${seed}.csv`]: csv(named("a", x)), [`second-${seed}.csv`]: csv(named("b", y)) };
}
export const DATA = [pair(1, [4, 3]), pair(2, [5, 6])];
export const MODEL = {
  method: "dcca",
  hidden: "4",
  k: "2",
  iterations: "6",
  landmarks: "8",
  patience: "0",
  backend: "cpu",
};
export const SYNTHETIC = { ...MODEL, dataset: "synthetic", "train-rows": "100" };
export const read = async (tab, withRows) => readRunFile(await tab.savedFile(withRows));

export async function trained(tab, choices) {
  await tab.session.train(choices);
  await tab.rest();
  return tab.view.current;
}

export async function reloaded(profile, tab) {
  await tab.session.settled();
  tab.close();
  const next = profile.openTab();
  await next.ready;
  return next;
}
