import { proxy } from "comlink";
import { useState } from "react";
import { describeFailure } from "../common/errors";
import { Dialog } from "./Dialog";
import { engine, useSession } from "./engine-client";
import { useCopy } from "./use-copy";
export default function CheckComputer({ onClose }: { onClose(): void }) {
  const [lines, setLines] = useState<string[]>([]);
  const [working, setWorking] = useState(false);
  const [outcome, copy] = useCopy("Select it, and copy");
  const training = useSession(({ current }) => current?.status === "running");

  async function check() {
    const add = (line: string) => setLines((before) => [...before, line]);
    setLines([]);
    setWorking(true);
    await engine.checkComputer(proxy(add)).catch((error) => add(describeFailure(error).message));
    setWorking(false);
  }

  return (
    <Dialog title="Check this computer" onClose={onClose}>
      <p>
        This compares the CPU's and the GPU's arithmetic with exact answers, and times each. It takes a few
        seconds. Nothing is sent anywhere: if something fails, you can paste the text into a bug report.
        {training && " A run is training, which will lower the speeds."}
      </p>
      <p>
        <button className="primary" disabled={working} onClick={() => void check()}>
          {working ? "Checking…" : lines.length > 0 ? "Check again" : "Start the check"}
        </button>{" "}
        <button disabled={working || lines.length === 0} onClick={() => void copy(lines.join("\n"))}>
          {outcome ?? "Copy the text"}
        </button>
      </p>
      {lines.length > 0 && (
        <pre className="computer-check" role="log" aria-label="Results" tabIndex={0}>
          {lines.join("\n")}
        </pre>
      )}
    </Dialog>
  );
}
