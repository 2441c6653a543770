import type { ValueType } from "./value-types";

/** One row of the settings table. A rule for its default may read the `Earlier` settings, which stand above it. */
export interface Setting<T, Earlier = unknown> {
  label: string;
  help: string;
  type: ValueType<T>;
  /** The default: its text, or a rule in words and in code. */
  fallback: string | { rule: string; value(earlier: Earlier): T };
  /** For a saved run from before this setting existed: the value that gives its behaviour, if the default does not. */
  formerly?: string;
  /** A link cannot name a file. */
  commandOnly?: boolean;
  /** Whether a result leaves it out of its settings while it is empty. */
  optional?: boolean;
}

/** The rows of the table that give these values. */
export type SettingsPart<Values, Earlier = unknown> = {
  [Name in keyof Values]: Setting<Values[Name], Earlier>;
};

/** Settings as a link or a flag writes them. */
export type Texts<Values> = Partial<Record<keyof Values, string>>;

/** The one type that has the fields of every member of a union. A registry's settings are gathered with it. */
export type AllOf<Union> = (Union extends unknown ? (each: Union) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never;
