import { inSentence, METHODS, titleOf } from "../../methods/registry";
import { resolveSettings, sameSettings, withChanges } from "../../run/choices";
import { dataOf } from "../../run/run-spec";
import { type SettingName, SETTINGS } from "../../run/settings-table";
import { bestTrial, hasFolds, trialsOf } from "../../study/study";
import { dataOfStudy, type StudyRecord } from "../../worker/session/session-view";
import { useSession } from "../engine-client";
import { restoreChoices, useForm } from "../form-store";

/** A search's best trial so far, and then all of them, newest first. */
export function Trials({ record }: { record: StudyRecord }) {
  const { choices, settings, summary } = useForm();
  const origin = useSession(({ loaded }) => loaded?.origin);
  const { plan, outcomes } = record.study;
  const fold = outcomes.at(-1)?.fold ?? 0;
  const [trials, { method }] = [trialsOf(record.study, fold), plan];
  if (trials.length === 0) return null;
  const best = bestTrial(trials);
  const names = Object.keys(trials[0].settings) as SettingName[];
  const withBest = withChanges(choices, { ...best?.settings, method }, settings.method);
  const applied = sameSettings(settings, resolveSettings(withBest, summary));
  const sameData = dataOfStudy(record) === dataOf({ settings, userData: origin });
  const barOf = (dev: number) => ({
    width: `${Math.max(0, (100 * dev) / best!.dev!)}%`,
    background: `var(--${METHODS[method].colour})`,
  });

  return (
    <>
      {hasFolds(plan) && (
        <p className="note">
          Fold {fold + 1}'s trials. Its dev rows are other folds' test rows, so its best settings are used in
          it alone.
        </p>
      )}
      {best && !hasFolds(plan) && (
        <p className="study-bar row">
          <span>
            {record.study.complete ? "Best" : "Best so far"}: <b>{best.dev?.toFixed(3)}</b> on dev rows, in
            trial {trials.indexOf(best) + 1}. Your settings{" "}
            {trials[0].dev === null ? "failed" : `scored ${trials[0].dev.toFixed(3)}`}.
          </span>
          <button
            disabled={applied || !sameData}
            title={
              sameData
                ? `Put ${inSentence(method)} in the form, with these settings`
                : "These settings were found on other data"
            }
            onClick={() => restoreChoices(withBest)}
          >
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
              <th colSpan={2}>
                {titleOf(method)}, dev{plan.choices.outcome && " prediction"}
              </th>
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
                    {trial.dev === null ? trial.failure : <div style={barOf(trial.dev)} />}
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
