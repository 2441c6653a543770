/** The objectives, apart from their code, so that the form can list them before any is loaded. */

export const OBJECTIVE_NAMES = [
  "trace-norm",
  "eckart-young",
  "barlow-twins",
  "vicreg",
  "infonce",
  "agreement",
] as const;
export type ObjectiveName = (typeof OBJECTIVE_NAMES)[number];

export const OBJECTIVE_TITLES: Record<ObjectiveName, string> = {
  "trace-norm": "Trace norm",
  "eckart-young": "Eckart–Young",
  "barlow-twins": "Barlow Twins",
  vicreg: "VICReg",
  infonce: "InfoNCE (CLIP)",
  agreement: "Agreement",
};

export const PENALISE_REDUNDANCY: readonly ObjectiveName[] = ["barlow-twins", "vicreg"];
