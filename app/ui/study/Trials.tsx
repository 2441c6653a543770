import { METHODS } from "../../experiment/methods";
import { onlyChoices } from "../../experiment/settings";
import { SETTINGS, type SettingName } from "../../experiment/settings-table";
import { bestTrial } from "../../experiment/tuning";
import { restoreChoices, useSettings } from "../settings-store";
import { useStudy } from "./study-store";

/** A search's best trial so far, and then all of them, newest first. */
export function Trials() {
  const search = useStudy((state) => state.search);
  const choices = useSettings((state) => state.choices);
  if (!search || search.trials.length === 0) return null;
  const { trials, method } = search;
  const best = bestTrial(trials);
  const names = Object.keys(trials[0].settings) as SettingName[];
  const applied =
    JSON.stringify(onlyChoices(choices, names), names) === JSON.stringify(best?.settings, names);
  const bar = (dev: number) => `${Math.max(0, (100 * dev) / best!.dev!)}%`;

  return (
    <>
      {search.fold && (
        <p className="note">
          Fold {search.fold}'s trials. Its dev rows are other folds' test rows, so its best settings are used
          in it alone.
        </p>
      )}
      {best && !search.fold && (
        <p className="study-bar">
          <span>
            Best so far: <b>{best.dev?.toFixed(3)}</b> on dev rows, in trial {trials.indexOf(best) + 1}. Your
            settings {trials[0].dev === null ? "failed" : `scored ${trials[0].dev.toFixed(3)}`}.
          </span>
          <button disabled={applied} onClick={() => restoreChoices({ ...choices, ...best.settings })}>
            {applied ? "Applied" : "Apply the best"}
          </button>
        </p>
      )}
      <div className="figures trials" tabIndex={0}>
        <table aria-label="Trials">
          <thead>
            <tr>
              <th>Trial</th>
              {names.map((name) => (
                <th key={name}>{SETTINGS[name].label}</th>
              ))}
              <th colSpan={2}>{METHODS[method].title}, dev</th>
            </tr>
          </thead>
          <tbody>
            {trials
              .map((trial, index) => (
                <tr key={index} className={trial === best ? "current" : undefined}>
                  <th scope="row">{index + 1}</th>
                  {names.map((name) => (
                    <td key={name}>{trial.settings[name]}</td>
                  ))}
                  <td>{trial.dev?.toFixed(3) ?? "failed"}</td>
                  <td className="changes outcome">
                    {trial.dev === null ? (
                      trial.failure
                    ) : (
                      <div style={{ width: bar(trial.dev), background: `var(--${METHODS[method].kind})` }} />
                    )}
                  </td>
                </tr>
              ))
              .reverse()}
          </tbody>
        </table>
      </div>
    </>
  );
}
