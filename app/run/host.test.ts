import { expect, test } from "vitest";
import { host } from "../../tests/backends";
import { findAdapter } from "../backend/webgpu/device";
import { resolveSettings } from "./choices";
import { openBackend } from "./host";
import { backendFor, shapeFor } from "./preflight";

const refuse = () => Promise.reject(new Error("refused"));
/** The adapter at hand, under another name. */
const posingAs = (info, requestDevice = async () => (await findAdapter(host)).requestDevice()) => ({
  requestAdapter: async () => ({ info, requestDevice }),
});

test.each([
  ["no WebGPU", undefined, "cpu"],
  ["no adapter", { requestAdapter: async () => null }, "cpu"],
  ["a fallback adapter", posingAs({ isFallbackAdapter: true }), "cpu"],
  ["a software driver", posingAs({ description: "llvmpipe (LLVM 19.1)" }), "cpu"],
  ["a GPU that will not open", posingAs({ vendor: "nvidia" }, refuse), "cpu"],
  ["a GPU", posingAs({ vendor: "nvidia" }), "webgpu"],
])("with %s, auto picks the right back end", async (_, gpu, name) => {
  await host.gpu();
  const backend = await openBackend({ ...host, gpu: async () => gpu, cache: { get: async () => 0 } }, "auto");
  backend.close();
  expect(backend.name).toBe(name);
});

test.each([
  [{ preset: "tiny" }, "cpu"],
  [{ preset: "tiny", backend: "webgpu" }, "webgpu"],
  [{ dataset: "synthetic", objective: "eckart-young", optimizer: "adam" }, "cpu"],
  [{ dataset: "synthetic", method: "cca" }, "cpu"],
  [{ preset: "classroom" }, "auto"],
  [{ preset: "noisy" }, "auto"],
  [{ method: "kcca" }, "auto"],
])("by its shapes alone, %j goes to %s", (choices, backend) => {
  const settings = resolveSettings(choices);
  expect(backendFor(settings, shapeFor(settings))).toBe(backend);
});
