import { proxy } from "comlink";
import { useEffect } from "react";
import { create } from "zustand";
import { describeFailure } from "../common/errors";
import { Dialog } from "./Dialog";
import { engine, useSession } from "./engine-client";
import { useCopy } from "./use-copy";

/** A check outlasts its dialog, so that opening that again starts no second one beside it. */
const useCheck = create<{ lines: string[]; working: boolean; conclusion?: string }>(() => ({
  lines: [],
  working: false,
}));

async function check(): Promise<void> {
  useCheck.setState({ lines: [], working: true, conclusion: undefined });
  const add = (line: string) => useCheck.setState(({ lines }) => ({ lines: [...lines, line] }));
  const conclusion = await engine.checkComputer(proxy(add)).catch((error) => describeFailure(error).message);
  useCheck.setState({ working: false, conclusion });
}

export default function CheckComputer({ onClose }: { onClose(): void }) {
  const { lines, working, conclusion } = useCheck();
  const [outcome, copy] = useCopy("Select it, and copy");
  const training = useSession(({ current }) => current?.status === "running");
  useEffect(() => {
    const now = useCheck.getState();
    if (!now.working && !now.conclusion) void check();
  }, []);

  return (
    <Dialog title="Check this computer" onClose={onClose}>
      <p role="status" aria-label="Conclusion">
        <b>{conclusion ?? "Checking the CPU and the GPU…"}</b>
      </p>
      <p className="note">
        The check compares their arithmetic with exact answers, and times a short training on each. Nothing is
        sent anywhere. You can paste the figures into an issue.
        {training && " A run is training, which will lower the speeds."}
      </p>
      <pre className="computer-check" role="log" aria-label="Results" tabIndex={0}>
        {lines.join("\n")}
      </pre>
      <p>
        <button
          className="primary"
          disabled={working}
          onClick={() => void copy([conclusion, "", ...lines].join("\n"))}
        >
          {outcome ?? "Copy the figures"}
        </button>{" "}
        <button disabled={working} onClick={() => void check()}>
          Check again
        </button>
      </p>
    </Dialog>
  );
}
