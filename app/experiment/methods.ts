import { formatCount } from "../common/format";
import type { Settings } from "./settings-table";

export const METHOD_NAMES = ["cca", "kcca", "dcca"] as const;
export type Method = (typeof METHOD_NAMES)[number];

/** Each method's name in words, its field in a report, and the setting that holds its ridge. */
export const METHODS = {
  cca: { title: "Linear CCA", kind: "linear", ridge: "linear-ridge" },
  kcca: { title: "Kernel CCA", kind: "kernel", ridge: "kernel-ridge" },
  dcca: { title: "Deep CCA", kind: "deep", ridge: "ridge" },
} as const;

/** The method and its baselines, simplest first. */
export function methodsOf({ method, baselines }: Pick<Settings, "method" | "baselines">): Method[] {
  return METHOD_NAMES.filter(
    (each) => each === method || each === baselines || (baselines === "both" && each !== "dcca"),
  );
}

/** The setting that says how long the networks train. */
export function lengthSetting({ optimizer }: Pick<Settings, "optimizer">): "epochs" | "iterations" {
  return optimizer === "adam" ? "epochs" : "iterations";
}

export function describeLandmarks({ landmarks, exact }: { landmarks: number; exact: boolean }): string {
  return exact ? "exact" : `${formatCount(landmarks)} landmarks`;
}
