import type { Question } from "../common/diagnostics";
import { spelledOut } from "../common/wording";
import type { DataChoices } from "../data/options";
import { singleClick } from "./actions";
import { inPageWords } from "./in-page-words";
import "./Queries.css";

interface QueriesProps {
  queries: Question[];
  disabled: boolean;
  onAnswer(choices: DataChoices): void;
}

/** Questions about the data, each with its answers as buttons. */
export function Queries({ queries, disabled, onAnswer }: QueriesProps) {
  return queries.map(({ wording, question, answers }) => (
    <div key={spelledOut(wording)} className="card query stack" role="group" aria-label={question}>
      <p>
        {inPageWords(wording)} <b>{question}</b>
      </p>
      <div className="wrap">
        {answers.map(({ label, choices }) => (
          <button key={label} disabled={disabled} onClick={singleClick(() => onAnswer(choices))}>
            {label}
          </button>
        ))}
      </div>
    </div>
  ));
}
