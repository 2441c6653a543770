/** Format 1, and the step from it to format 2. */
import { type FileHead, type FileScores, type FileTraining, FORMAT, type RunFile } from "../format";
import type { FileOfFormat2, HeadOfFormat2 } from "./format-2";

interface HeadOfFormat1 extends Pick<FileHead, "settings" | "choices" | "label" | "shape"> {
  version: 1;
  own?: { name: string; fingerprint: number; files?: string[]; notes: string[]; warnings: string[] };
}

interface ReportOfFormat1 extends FileTraining, Partial<Record<"linear" | "kernel" | "deep", FileScores>> {
  phase: string;
  wilks?: object[];
  kernelChoice?: object;
  warnings: string[];
  seconds: number;
}

export interface FileOfFormat1 extends HeadOfFormat1, Pick<FileOfFormat2, "preparations"> {
  state: RunFile["checkpoint"] & { report: ReportOfFormat1; encoders: RunFile["encoders"] };
  data?: { slots: Record<string, string>; files: NonNullable<RunFile["files"]> };
}

/** In browser storage, format 1 listed a run with its report. */
export interface ListingOfFormat1 extends HeadOfFormat1 {
  report: ReportOfFormat1;
  hasFiles: boolean;
}

export function listingFrom1(head: ListingOfFormat1): HeadOfFormat2 {
  return headFrom1(head, head.report, (method) => method !== "kcca" || !head.own || head.hasFiles);
}

export function fileFrom1(file: FileOfFormat1): FileOfFormat2 {
  const { report, encoders, kept, best, continuedAt } = file.state;
  const head = headFrom1(file, report, (method) => method in encoders);
  const { data, preparations } = file;
  // Format 1 packed every file that was dropped, whether or not the run used it.
  const used = Object.values(data?.slots ?? {});
  const files = data?.files.filter(({ name }) => preparations[0].recordings || used.includes(name));
  return {
    ...head,
    own: head.own && data ? { ...head.own, slots: data.slots } : head.own,
    interrupted: continuedAt > 0,
    preparations,
    encoders,
    checkpoint: { kept, best, continuedAt },
    files,
  };
}

function headFrom1(
  head: HeadOfFormat1,
  report: ReportOfFormat1,
  hasWeights: (method: string) => boolean,
): HeadOfFormat2 {
  const { iteration, iterations, unit, converged, curve, pretraining, bestIteration, keptIteration } = report;
  const found = [
    ["cca", report.linear, report.wilks && { wilks: report.wilks }],
    ["kcca", report.kernel, report.kernelChoice && { kernel: report.kernelChoice }],
    ["dcca", report.deep, undefined],
  ] as const;
  // Continue raised the report's count, but not the setting.
  const length = unit === "epoch" ? "epochs" : "iterations";
  const continued = head.settings.method === "dcca" && Number(head.settings[length]) !== iterations;
  const raised = continued ? { [length]: String(iterations) } : {};
  return {
    format: FORMAT,
    version: 2,
    settings: { ...head.settings, ...raised },
    choices: { ...head.choices, ...raised },
    label: head.label,
    shape: head.shape,
    own: head.own && { ...head.own, files: head.own.files ?? [], slots: likelySlots(head.own) },
    finished: report.phase === "finished",
    interrupted: continued,
    seconds: report.seconds,
    warnings: report.warnings,
    methods: Object.fromEntries(
      found.flatMap(([name, scores, details]) =>
        scores ? [[name, { scores, details, hasWeights: hasWeights(name) }]] : [],
      ),
    ),
    training: {
      ...{ iteration, iterations, unit, converged, curve, pretraining, bestIteration, keptIteration },
      progress: report.progress,
      scoringSeconds: report.scoringSeconds,
    },
  };
}

/** Format 1 listed the files, and named the run after those of the two views. */
function likelySlots({ name, files = [] }: NonNullable<HeadOfFormat1["own"]>): Record<string, string> {
  const views = files.filter(
    (file) => name === file || name.startsWith(`${file} and `) || name.endsWith(` and ${file}`),
  );
  const others = files.filter((file) => !views.includes(file));
  const tests = others.filter((file) => /test|t10k|holdout/i.test(file));
  const metadata = others.find((file) => !tests.includes(file));
  const slots = { x: views[0], y: views[1], "x-test": tests[0], "y-test": tests[1], metadata };
  return Object.fromEntries(Object.entries(slots).flatMap(([slot, file]) => (file ? [[slot, file]] : [])));
}
