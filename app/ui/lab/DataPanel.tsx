import { lazy, Suspense } from "react";
import { twoOf } from "../../common/views";
import { builtInOf } from "../../data/sets/registry";
import { describeRows } from "../../figures/words";
import { parseSetting } from "../../run/choices";
import { shapeFor } from "../../run/preflight";
import type { SettingName } from "../../run/settings-table";
import { useMachine, useSession } from "../engine-client";
import { chooseData, useForm } from "../form-store";
import { openImportDialog } from "../import/with-draft";
import { DigitPairs } from "./DigitPairs";
import { Field } from "./Field";
import { OfflineLine } from "./OfflineLine";

const [PREVIEW_POINTS, PREVIEW_PICTURES] = [250, 6];

const UserDataCard = lazy(() => import("./UserDataCard"));
const PointsPreview = lazy(() => import("./PointsPreview"));

export function DataPanel() {
  const { settings, summary } = useForm();
  const samples = useMachine((state) => state.samples);
  const shape = shapeFor(settings, summary);
  const set = builtInOf(settings);
  const counts = shape && <p className="note">{describeRows(shape)}</p>;
  return (
    <section className="column">
      <div className="spread">
        <h2>1 Data</h2>
        <button className="quiet" onClick={openImportDialog} title="Or drop files anywhere on the page">
          Open files…
        </button>
      </div>
      <Field name="dataset" onChoose={switchTo} />
      {!set ? (
        <Suspense>
          <UserDataCard>{counts}</UserDataCard>
        </Suspense>
      ) : (
        <>
          {set.note && (
            <p className="note">
              {set.note}
              {set.utterance && " To use real speech, drop WAV files with their tracks."}
            </p>
          )}
          {set.points && (
            <Suspense>
              <PointsPreview views={twoOf(set.points(settings, PREVIEW_POINTS))} />
            </Suspense>
          )}
          {set.pictures && <DigitPairs pictures={set.pictures(samples, PREVIEW_PICTURES)} />}
          {counts}
          {set.pictures && <OfflineLine />}
          {Object.keys(set.settings).map((name) => (
            <Field key={name} name={name as SettingName} />
          ))}
        </>
      )}
      {shape && <Field name="train-rows" />}
    </section>
  );
}

function switchTo(dataset: string): void {
  const [{ loaded }, set] = [useSession.getState(), builtInOf({ dataset: parseSetting("dataset", dataset) })];
  if (set) chooseData(set.start ?? { dataset });
  else if (loaded) chooseData({ ...loaded.choices, dataset });
  else openImportDialog();
}
