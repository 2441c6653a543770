import type { Answer } from "./diagnostics";
import { spelledOut, type Wording } from "./wording";

export type FailureKind =
  | "bad-input"
  | "download"
  | "no-webgpu"
  | "no-adapter"
  | "no-simd"
  | "out-of-memory"
  | "device-lost"
  | "gpu-fault"
  | "non-finite"
  | "interrupted"
  | "unwritable"
  | "unexpected";

/** A failure as plain data, so that it survives the trip out of a worker. */
export interface Failure {
  kind: FailureKind;
  /** What is wrong and what to do next, in words for the user. */
  message: string;
  /** The message, for a front end that has its own names for the settings. */
  wording?: Wording;
  /** A change of settings that would probably mend it, for the page to offer as a button. */
  remedy?: Answer;
}

/** A failure that the user can act on. Any other error is a fault of ours. */
export class LabError extends Error implements Failure {
  constructor(
    readonly kind: FailureKind,
    readonly wording: Wording,
    readonly remedy?: Answer,
  ) {
    super(spelledOut(wording));
  }
}

export function badInput(wording: Wording, remedy?: Answer): LabError {
  return new LabError("bad-input", wording, remedy);
}

export function describeFailure(error: unknown): Failure {
  if (error instanceof LabError)
    return { kind: error.kind, message: error.message, wording: error.wording, remedy: error.remedy };
  return { kind: "unexpected", message: error instanceof Error ? error.message : String(error) };
}

export const READERS_FAILED: Failure = {
  kind: "download",
  message: "The file readers did not start. Check the connection, and try again.",
};

/** For code that is fetched when it is first needed. */
export function loadingCode<T>(loading: Promise<T>, purpose: string): Promise<T> {
  return loading.catch(() => {
    throw new LabError("download", `The code for ${purpose} did not load. Check the connection, and reload.`);
  });
}
