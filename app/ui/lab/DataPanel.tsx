import { formatBytes, formatCount } from "../../common/format";
import { SPLITS } from "../../data/dataset";
import { mnistShape } from "../../data/mnist";
import { lab, useLab } from "../lab-store";
import { useSettings } from "../settings-store";
import { DigitPairs } from "./DigitPairs";
import { Field } from "./Field";

export function DataPanel() {
  const { rows } = mnistShape(useSettings((state) => state.settings["train-rows"]));
  return (
    <section>
      <h2>1 Data</h2>
      <Field name="dataset" />
      <DigitPairs digits={useLab((state) => state.samples)} />
      <p className="note">{SPLITS.map((split) => `${formatCount(rows[split])} ${split}`).join(" · ")}</p>
      <DownloadLine />
      <Field name="train-rows" />
    </section>
  );
}

function DownloadLine() {
  const download = useLab((state) => state.download);
  const failure = useLab((state) => state.downloadFailure);
  if (failure) {
    return (
      <p className="problem">
        {failure.message}{" "}
        <button className="quiet" onClick={lab.load}>
          Try again
        </button>
      </p>
    );
  }
  const { loadedBytes, totalBytes } = download ?? { loadedBytes: 0, totalBytes: Infinity };
  const complete = loadedBytes >= totalBytes;
  return (
    <div className="download">
      <progress aria-label="MNIST download" value={loadedBytes / totalBytes} />
      <p className="note spread">
        {!download
          ? "Loading…"
          : complete
            ? `Loaded, ${formatBytes(totalBytes)}`
            : `${formatBytes(loadedBytes)} of ${formatBytes(totalBytes)} loaded`}
        {download && !complete && (
          <button className="quiet" onClick={lab.load} title="Train loads the rest too">
            Load MNIST
          </button>
        )}
      </p>
    </div>
  );
}
