import { nameOf } from "../../figures/words";
import { inSentence } from "../../methods/registry";
import { resolveSettings } from "../../run/choices";
import type { StudyRecord } from "../../worker/session/session-view";
import { lab } from "../actions";
import { session, useSession } from "../engine-client";
import { describeExtent, STUDY_TITLES } from "../study/study-words";
import { RowAction } from "./RowAction";

/** The stored studies, under the runs. */
export default function StudiesTable({ studies }: { studies: StudyRecord[] }) {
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
        {studies.map((record) => (
          <StudyRow key={record.key} record={record} />
        ))}
      </tbody>
    </table>
  );
}

function StudyRow({ record }: { record: StudyRecord }) {
  const { key, number, study, userData, running } = record;
  const shown = useSession((view) => view.study?.key === key);
  const elsewhere = useSession((view) => view.elsewhere.includes(key));
  return (
    <tr className={shown ? "current" : undefined}>
      <th scope="row">Study {number}</th>
      <td>
        {STUDY_TITLES[study.plan.kind]}, {inSentence(study.plan.method)}
      </td>
      <td className="changes">{userData?.name ?? nameOf(resolveSettings(study.plan.choices).dataset)}</td>
      <td>{elsewhere ? "Under way in another tab" : running ? "Under way" : describeExtent(study)}</td>
      <td className="number">
        {!shown && (
          <RowAction title="Show what this study has found" onClick={() => lab.openStudy(record)}>
            Show
          </RowAction>
        )}{" "}
        {!elsewhere && (
          <RowAction title="Delete this study. Its runs stay." onClick={() => session.remove([key])}>
            Delete
          </RowAction>
        )}
      </td>
    </tr>
  );
}
