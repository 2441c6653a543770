import { useEffect, useState } from "react";
import { formatBytes } from "../../common/format";
import { engine, useMachine } from "../engine-client";
import { SteadyButton } from "../SteadyButton";

/** The service worker becomes active only once it holds every script of the lab. */
async function keepScripts(): Promise<void> {
  await navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}

/** How much of MNIST this browser has, and the one button that fetches the rest. */
export function OfflineLine() {
  const { download, downloadFailure } = useMachine();
  const [scriptsKept, setScriptsKept] = useState(false);
  useEffect(() => void navigator.serviceWorker?.ready.then(() => setScriptsKept(true)), []);
  const keepAll = () => void Promise.all([keepScripts(), engine.downloads.keepAll()]);
  const retry = download?.canKeep ? keepAll : () => void engine.downloads.loadSamples();
  if (downloadFailure)
    return (
      <p className="problem">
        {downloadFailure.message}{" "}
        <button className="quiet" onClick={retry}>
          Try again
        </button>
      </p>
    );
  const { loadedBytes = 0, totalBytes = Infinity, allKept, canKeep, working } = download ?? {};
  const ready = allKept && scriptsKept;
  return (
    <div className="download">
      <progress aria-label="MNIST download" value={loadedBytes / totalBytes} />
      <p className="note spread">
        {!download
          ? "Loading…"
          : ready
            ? "The lab and all of MNIST are available offline."
            : `${(loadedBytes / 1e6).toFixed(1)} of ${formatBytes(totalBytes)}`}
        {canKeep && !ready && (
          <SteadyButton
            className="quiet"
            disabled={working}
            onClick={keepAll}
            title="Otherwise, each run fetches the digits that it needs"
          >
            Make available offline
          </SteadyButton>
        )}
      </p>
    </div>
  );
}
