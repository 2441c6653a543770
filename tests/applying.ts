/** Using a saved run on rows again: through `apply`, and through ONNX Runtime. */
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import Papa from "papaparse";
import { vi } from "vitest";
import { applyCommand, predictCommand } from "../app/cli/apply-command";
import { onnxOf } from "../app/saving/onnx";
import { readRunFile } from "../app/saving/run-file";
import { host } from "./backends";
import { fromRows } from "./matrices";

env.wasm.numThreads = 1;

export const readRun = (text) => readRunFile(new File([text], "run.json"));

/** `told` is what went to standard error. */
export const apply = (...args) => printedBy(applyCommand, args);
export const predict = (...args) => printedBy(predictCommand, args);

async function printedBy(command, args) {
  const lines = [];
  const quiet = vi.spyOn(console, "error").mockImplementation((line) => lines.push(line));
  const [header, ...rows] = Papa.parse(
    (await command(args, host).finally(() => quiet.mockRestore())).trimEnd(),
    { delimiter: "," },
  ).data;
  const view = (letter) =>
    fromRows(rows.map((row) => row.filter((_, j) => RegExp(`^${letter}\\d+$`).test(header[j])).map(Number)));
  return { header, rows, ids: rows.map(([id]) => id), x: view("x"), y: view("y"), told: lines.join("\n") };
}

export async function throughOnnx({ preprocessors, fit }, method, view, features, covariates?) {
  const session = await InferenceSession.create(onnxOf(preprocessors[view], fit.encoders[method][view]));
  const { type } = session.inputMetadata[0];
  const tensor = (rows) => new Tensor(type, rows.flat(), [rows.length, rows[0].length]);
  const { components } = await session.run({
    features: tensor(features),
    ...(covariates && { covariates: tensor(covariates) }),
  });
  return components.data;
}
