/** What the lab has to tell beside a result. It is data, which each front end puts into its own words. */
import type { Wording } from "./wording";

/** Its `choices` hold the whole new value of each setting. */
export interface Answer {
  label: string;
  choices: Partial<Record<string, string>>;
}

export interface Diagnostic {
  /** Scripts go by this, so it never changes. docs/diagnostics.md lists them all. */
  code: string;
  /** A note says what was done, and a warning what may mislead. Only the user can settle a question. */
  severity: "note" | "warning" | "question";
  wording: Wording;
  /** The files, columns, rows and figures that it is about. */
  particulars?: Record<string, unknown>;
  question?: string;
  answers?: Answer[];
  /** For something that changes no result. The page leaves it to the report. */
  aside?: boolean;
}

export type Question = Diagnostic & { question: string; answers: Answer[] };

const ofSeverity =
  (severity: Diagnostic["severity"]) =>
  (code: string, particulars: Diagnostic["particulars"], wording: Wording): Diagnostic => ({
    code,
    severity,
    wording,
    particulars,
  });

export const [note, warning] = [ofSeverity("note"), ofSeverity("warning")];

export const aside: typeof note = (...args) => ({ ...note(...args), aside: true });

export function question(code: string, asked: Omit<Question, "code" | "severity">): Question {
  return { code, severity: "question", ...asked };
}

/** Each severity's diagnostics. One that was found twice is given once. */
export function bySeverity(all: Diagnostic[] = []) {
  const distinct = [...new Map(all.map((each) => [JSON.stringify(each.wording), each])).values()];
  const having = (wanted: Diagnostic["severity"]) => distinct.filter(({ severity }) => severity === wanted);
  return { questions: having("question") as Question[], warnings: having("warning"), notes: having("note") };
}

/** Each front end puts the unanswered questions before the verdict, in its own words. */
export const doubtOf = (question: string) => `This verdict may be wrong. ${question}`;
