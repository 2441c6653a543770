import { expect } from "@playwright/test";
import { GPU_START, SMALL, test } from "./fixtures";

const ON_GPU = `${SMALL}&iterations=8&backend=webgpu`;

test("no WebGPU", async ({ page, lab }) => {
  await lab.open(ON_GPU, () => delete Object.getPrototypeOf(navigator).gpu);
  await expect(lab.alert).toContainText("This browser has no WebGPU");
  await expect(page.getByRole("button", { name: "Train" })).toBeDisabled();
  await lab.press("Use the CPU");
  await lab.press("Train");
  await lab.finished();
});

test("no adapter", async ({ lab }) => {
  await lab.open(ON_GPU, () => (navigator.gpu.requestAdapter = async () => null));
  await expect(lab.alert).toContainText("No graphics adapter");
});

test("a network too large for memory is refused before its data is fetched", async ({ lab }) => {
  await lab.open("#preset=paper&hidden=8192,8192");
  await lab.press("Train");
  await expect(lab.alert).toContainText("Too little memory");
  expect(lab.requests.filter((url) => url.includes("mnist/dev-"))).toEqual([]);
});

test("an allocation that the GPU refuses", { tag: "@slow" }, async ({ lab }) => {
  await lab.open(ON_GPU);
  await lab.gpuStarted();
  await lab.inWorker(
    () => void (GPUDevice.prototype.popErrorScope = async () => new GPUOutOfMemoryError("full")),
  );
  await lab.press("Train");
  await expect(lab.alert).toContainText("The GPU ran out of memory");
});

test("CPU threads that cannot be fetched", async ({ lab }) => {
  await lab.open(`${SMALL}&backend=cpu`, () => {
    self.Worker = class extends Worker {
      constructor(url, options) {
        super(`${url}.missing`, options);
      }
    };
  });
  await lab.press("Train");
  await expect(lab.alert).toContainText("threads did not start");
});

test("starting weights that overflow are not offered a second try", async ({ page, lab }) => {
  await lab.open(`${SMALL}&hidden=8,8,8,8,8,8,8,8,8,8&activation=linear&gain=1000`);
  await lab.press("Train");
  await expect(lab.alert).toContainText("The loss blew up");
  await expect(lab.alert.getByRole("button")).toHaveCount(0);
  await expect(page.getByRole("row", { name: /Run 1/ })).toContainText("stopped");
});

test("a failed download can be tried again", async ({ context, lab }) => {
  let asked = 0;
  await context.route(/test-2\.bin/, (route) => (asked++ === 0 ? route.abort() : route.continue()));
  await lab.open(`${SMALL}&iterations=1`);
  await lab.press("Train");
  await expect(lab.alert).toContainText("mnist/test-2.bin could not be reached");
  await lab.alert.getByRole("button", { name: "Try again" }).click();
  await lab.finished();
});

function faultyGpu() {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function () {
    return (self.device = await requestDevice.call(this));
  };
  const { getMappedRange } = GPUBuffer.prototype;
  GPUBuffer.prototype.getMappedRange = function (...range) {
    const bytes = getMappedRange.apply(this, range);
    return self.garbled ? new Float32Array(bytes.byteLength / 4).fill(NaN).buffer : bytes;
  };
}

for (const [title, fault] of [
  ["The GPU was lost", () => self.device.destroy()],
  ["The loss blew up", () => (self.garbled = true)],
]) {
  test(
    `${title}: the curves and weights are kept, and the run resumes`,
    { tag: "@slow" },
    async ({ lab }) => {
      await lab.open(`${ON_GPU}&baselines=cca`, faultyGpu);
      await lab.gpuStarted();
      for (const iteration of [1, 2, 3]) {
        await lab.press("Step");
        await expect(lab.status).toContainText(`Paused · Iteration ${iteration}`);
      }
      const before = await lab.score("Deep CCA");
      await lab.inWorker(fault);
      await lab.press("Resume");
      await expect(lab.alert).toContainText(title);
      await expect(lab.lines("Total correlation")).toHaveCount(3);
      expect(await lab.score("Deep CCA")).toBe(before);

      await lab.inWorker(() => (self.garbled = false));
      await lab.press("Resume from iteration 3");
      await lab.finished();
      expect(await lab.score("Deep CCA")).toBeGreaterThan(before);
    },
  );
}

test(
  "a GPU that computes wrongly is set aside, and Check this computer shows how",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("#preset=classroom", () => {
      Object.defineProperty(GPUAdapter.prototype, "info", { value: { vendor: "acme" } });
      const { createShaderModule } = GPUDevice.prototype;
      GPUDevice.prototype.createShaderModule = function ({ code }) {
        return createShaderModule.call(this, { code: code.replace("return 1.0 - y * y;", "return y;") });
      };
      // A hardware GPU's tuning is slow on a software adapter, so the first tile is remembered: a count of nothing is 0.
      const { get } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.get = function (key) {
        return String(key).startsWith("tiles") ? this.count("none") : get.call(this, key);
      };
    });
    await expect(page.getByText("using the CPU in place of acme")).toBeVisible(GPU_START);
    await lab.press("Check this computer");
    await expect(page.getByRole("log")).toContainText(
      /CPU.*(Passed \d+ checks.*){4}GFLOP.*WebGPU.*FAILED with 150 rows.*tanh/s,
      GPU_START,
    );
    await expect(page.getByLabel("Conclusion")).toContainText("The GPU does not, so use the CPU.", GPU_START);
  },
);
