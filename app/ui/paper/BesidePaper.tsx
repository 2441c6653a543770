import { fixed } from "../../common/format";
import { sum } from "../../math/matrix";
import { mean } from "../../math/statistics";
import { inSentence } from "../../methods/registry";
import type { Study } from "../../study/study";
import type { RunRecord } from "../../worker/session/session-view";
import { useSession } from "../engine-client";
import { useLinkTo } from "../form-store";
import { methodScores } from "../lab/scores";
import {
  DEPTHS,
  foldTotals,
  follows,
  methodOfRow,
  PUBLISHED,
  repeatedBy,
  TABLE_ONE,
  totalOf,
} from "./published";

/** In the Lab: the paper's figure for the run or the study on show, if it repeats one. */
export default function BesidePaper() {
  const { current, study } = useSession();
  const linkTo = useLinkTo();
  const sentence = (study && ofStudy(study.study)) || (current && ofRun(current));
  return (
    sentence && (
      <p className="card notice">
        {sentence}
        <a href={linkTo({ page: "paper" })}>See them side by side</a>
      </p>
    )
  );
}

function ofRun(run: RunRecord): string | undefined {
  const row = TABLE_ONE.find(({ name }) => follows(run, name));
  if (!row) return undefined;
  const { published } = TABLE_ONE.find(
    (each) => each.published && methodOfRow(each) === run.settings.method,
  )!;
  const test = run.status === "finished" && methodScores(run)?.test;
  return `For ${inSentence(run.settings.method)}, the paper's Table 1 has a test total of ${published![1]}.${test ? ` Your run has ${fixed(sum(test), 1)}.` : ""}`;
}

function ofStudy(study: Study): string | undefined {
  const [what, caution] = [repeatedBy(study), "Totals on other recordings cannot be compared with those."];
  const list = (totals: (number | undefined)[]) =>
    totals.map((total) => (total === undefined || Number.isNaN(total) ? "–" : fixed(total, 1))).join(", ");
  if (what === "Table 2")
    return `For linear, RBF, polynomial and Deep CCA, your mean test totals are ${list(foldTotals(study).map(mean))}. The paper's Table 2 has ${list(PUBLISHED.folds.map(mean))}. ${caution}`;
  if (what === "Table 3")
    return `For 3 to 8 layers, your test totals are ${list(DEPTHS.map((_, i) => study.outcomes[i] && totalOf(study.outcomes[i], "test")))}. The paper's Table 3 has ${list(PUBLISHED.test)}. ${caution}`;
  return what && "This repeats the paper's Figure 3.";
}
