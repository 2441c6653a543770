import { expect, onTestFinished, test, vi } from "vitest";
import { host } from "../../../tests/backends";
import { Gate } from "../../common/gate";
import { openCpu } from "./cpu-backend";
import { ThreadService } from "./thread";

test("every thread drops its share of a workspace, and a huge model gets fewer threads", async () => {
  const backend = await openCpu(host);
  const [opened, closed] = ["open", "close"].map((method) => vi.spyOn(ThreadService.prototype, method));
  onTestFinished(() => void vi.restoreAllMocks());
  backend.open(64, new Gate(), 1e5).dispose();
  backend.open(64, new Gate(), 2e7).dispose();
  await vi.waitFor(() => expect(closed).toHaveBeenCalledTimes(3 + 2));
  expect(opened).toHaveBeenCalledTimes(3 + 2);
  expect(opened.mock.contexts.map(({ shares }) => shares.size)).toEqual([0, 0, 0, 0, 0]);
  backend.close();
});

test("a thread that dies fails the work in hand, and the back end", async () => {
  let die;
  const startThread = (onError) => ((die = onError), host.startThread());
  const backend = await openCpu({ ...host, startThread });
  const workspace = backend.open(64, new Gate());
  const reading = workspace.readTable(workspace.table(500, 4));
  die();
  await expect(reading).rejects.toThrow("A thread stopped");
  expect(backend.hasFailed()).toBe(true);
});
