import { useEffect, useRef, useState } from "react";
import type { Explorer } from "../../analysis/explorer";
import { describeFailure } from "../../common/errors";
import type { Question } from "../../worker/session";
import { session, useSession } from "../engine-client";
import { useExplore } from "./explore-store";

/** While a run trains, a question rests this many times as long as its answer took. */
const REST = 8;

/** The explorer's latest answer to a question about the current run, asked again as the run moves on. */
export function useAnswer<Name extends Question>(
  name: Name,
  ...args: Parameters<Explorer[Name]>
): Awaited<ReturnType<Explorer[Name]>> | undefined {
  const id = useSession(({ current }) => current?.id);
  const stage = useSession(
    ({ current: run, study }) =>
      run?.report &&
      [
        run.status,
        run.lacksRows,
        run.report.scoredIteration,
        Object.keys(run.report.scores),
        study?.study.complete,
      ].join(),
  );
  const running = useSession(({ current }) => current?.status === "running");
  const attempts = useExplore((state) => state.attempts);
  const question = JSON.stringify(args);
  const [latest, setLatest] = useState<{ id?: string; answer?: unknown }>({});
  const line = useRef({ free: Promise.resolve(), restUntil: 0, question, args });
  useEffect(() => void (line.current.args = args));

  useEffect(() => {
    if (!stage || !id) return;
    const state = line.current;
    let wanted = true;
    // What the user changes is answered at once. Only the training's own progress waits.
    const wait = running && state.question === question ? state.restUntil - performance.now() : 0;
    const timer = setTimeout(() => {
      state.question = question;
      state.free = state.free.then(async () => {
        if (!wanted) return;
        const start = performance.now();
        state.restUntil = start + 1000;
        const answer = await session
          .ask(id, name, ...(state.args as Parameters<Explorer[Question]>))
          .catch(
            (error) => void (wanted && useExplore.setState({ failure: describeFailure(error).message })),
          );
        state.restUntil = performance.now() + REST * (performance.now() - start);
        setLatest({ id, answer });
      });
    }, wait);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [name, id, stage, running, question, attempts]);

  return latest.id === id ? (latest.answer as Awaited<ReturnType<Explorer[Name]>>) : undefined;
}
