import type { DataChoices, Question } from "../data/options";
import { singleClick } from "./actions";
import "./Queries.css";

/** Questions about the data, each with its answers as buttons. */
export function Queries({
  queries,
  disabled,
  onAnswer,
}: {
  queries: Question[];
  disabled: boolean;
  onAnswer(choices: DataChoices): void;
}) {
  return queries.map(({ finding, question, answers }) => (
    <div key={finding} className="card query" role="group" aria-label={question}>
      <p>
        {finding} <b>{question}</b>
      </p>
      <div>
        {answers.map(({ label, choices }) => (
          <button key={label} disabled={disabled} onClick={singleClick(() => onAnswer(choices))}>
            {label}
          </button>
        ))}
      </div>
    </div>
  ));
}
