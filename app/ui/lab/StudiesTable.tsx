import { inSentence } from "../../methods/registry";
import { resolveSettings } from "../../run/choices";
import type { StudyRecord } from "../../worker/session/session-view";
import { lab, singleClick } from "../actions";
import { session, useSession } from "../engine-client";
import { STUDY_TITLES, describeExtent, nameOf } from "../words";

/** The stored studies, under the runs. */
export default function StudiesTable({ studies }: { studies: StudyRecord[] }) {
  const shown = useSession(({ study }) => study?.key);
  return (
    <table aria-label="Studies">
      <thead>
        <tr>
          {["Studies", "Kind", "Data", "Extent"].map((title) => (
            <th key={title}>{title}</th>
          ))}
          <td />
        </tr>
      </thead>
      <tbody>
        {studies.map(({ key, number, study, own, running }) => (
          <tr key={key} className={key === shown ? "current" : undefined}>
            <th scope="row">Study {number}</th>
            <td>
              {STUDY_TITLES[study.plan.kind]}, {inSentence(study.plan.method)}
            </td>
            <td className="changes">{own?.name ?? nameOf(resolveSettings(study.plan.choices).dataset)}</td>
            <td>{running ? "Under way" : describeExtent(study)}</td>
            <td className="number">
              {key !== shown && (
                <button
                  className="quiet"
                  title="Show what this study has found"
                  onClick={singleClick(() => lab.openStudy(key))}
                >
                  Show
                </button>
              )}{" "}
              <button
                className="quiet"
                title="Delete this study. Its runs stay."
                onClick={singleClick(() => session.remove([key]))}
              >
                Delete
              </button>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
