import type { Diagnostic } from "../common/diagnostics";
import { spelledOut } from "../common/wording";
import type { DataChoices } from "../data/options";
import { inPageWords } from "../figures/in-page-words";
import { singleClick } from "./actions";
import "./Queries.css";

interface QueriesProps {
  queries: Diagnostic[];
  disabled: boolean;
  onAnswer(choices: DataChoices): void;
}

/** Questions and suggestions about the data, each with its answers as buttons. */
export function Queries({ queries, disabled, onAnswer }: QueriesProps) {
  return queries.map(({ wording, question, answers = [] }) => (
    <div
      key={spelledOut(wording)}
      className={`card query stack ${question ? "" : "offer"}`}
      role="group"
      aria-label={question ?? "Suggestion"}
    >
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
