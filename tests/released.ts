/** What each release printed and stored. released/record.mjs wrote it, and nothing may change it. */
import { readFileSync } from "node:fs";

export const released = (name, release = "693a789") =>
  readFileSync(`tests/released/${release}/${name}`, "utf8");

export const RELEASED_FILES = Object.fromEntries(
  ["x.csv", "y.csv", "samples.csv"].map((name) => [name, readFileSync(`tests/released/${name}`, "utf8")]),
);

/** Each database's entries. It names nothing outside itself, so that it can run in a page too. */
export function parseStorage(text) {
  return JSON.parse(text, (_, value) => (value?.$type ? new globalThis[value.$type](value.values) : value));
}
