import type { BySplit } from "../../data/views";
import type { Choices } from "../../run/choices";
import type { RecipeName } from "./published";

/** A file that scripts/record.mjs wrote. */
export interface Recorded {
  command: string;
  hardware: string;
  seconds: number;
  result: {
    settings: Choices;
    correlations: BySplit<number[]>;
    total: BySplit<number>;
    folds?: Recorded["result"][];
  };
}

const files = import.meta.glob<Recorded>("../../../results/*.json", { eager: true, import: "default" });

export function recorded(name: RecipeName): Recorded | undefined {
  return files[`../../../results/${name}.json`];
}
