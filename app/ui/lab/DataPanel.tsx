import { formatBytes } from "../../common/format";
import { SIMULATED } from "../../experiment/own-data";
import { draft } from "../import/draft-store";
import { lab, useLab } from "../lab-store";
import { useOwnData } from "../own-store";
import { chooseData, shapeFor, useSettings } from "../settings-store";
import { describeRows } from "../words";
import { DigitPairs } from "./DigitPairs";
import { Field } from "./Field";
import { OwnDataCard } from "./OwnDataCard";
import { SyntheticPreview } from "./SyntheticPreview";

export function DataPanel() {
  const { settings, own } = useSettings();
  const samples = useLab((state) => state.samples);
  const shape = shapeFor({ settings, own });
  const counts = shape && <p className="note">{describeRows(shape)}</p>;
  return (
    <section>
      <div className="spread">
        <h2>1 Data</h2>
        <button className="quiet" onClick={() => draft.open()} title="Or drop files anywhere on the page">
          Open files…
        </button>
      </div>
      <Field name="dataset" onChoose={switchTo} />
      {settings.dataset === "own" ? (
        <OwnDataCard>{counts}</OwnDataCard>
      ) : settings.dataset === "simulated-speech" ? (
        <>
          <p className="note">{SIMULATED} To use real speech, drop WAV files with their tracks.</p>
          {counts}
        </>
      ) : settings.dataset === "synthetic" ? (
        <>
          <SyntheticPreview />
          {counts}
          <Field name="nonlinearity" />
          <Field name="data-noise" />
        </>
      ) : (
        <>
          <DigitPairs digits={samples} noisy={settings.dataset === "noisy-mnist"} />
          {counts}
          <DownloadLine />
        </>
      )}
      {shape && <Field name="train-rows" />}
    </section>
  );
}

function switchTo(dataset: string): void {
  const { loaded } = useOwnData.getState();
  if (dataset === "mnist") chooseData({ preset: "classroom" });
  else if (dataset === "noisy-mnist") chooseData({ dataset, "train-rows": "10000" });
  else if (dataset === "synthetic") chooseData({ dataset });
  else if (dataset === "simulated-speech") chooseData({ dataset, preset: "speech-50-2-small" });
  else if (loaded) chooseData({ ...loaded.review.choices, dataset });
  else draft.open();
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
