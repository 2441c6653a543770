import { useEffect, useRef, useState } from "react";
import type { Analysis, AnswerTo, ArgumentsOf } from "../../analysis/analyses";
import { describeFailure } from "../../common/errors";
import type { SessionView } from "../../worker/session/session-view";
import { session, useSession } from "../engine-client";
import { useExplore } from "./explore-store";

/** While a run trains, the questions rest this many times as long as their answers took. */
const REST = 8;
/** Questions that come within this time of a round's start still belong to it. */
const ROUND_MS = 100;

/** The panels ask in rounds, so that their answers are about the same weights, and share the work of encoding the rows. */
const round = { start: -Infinity, restUntil: 0 };

function untilNextRound(): number {
  const now = performance.now();
  return now < round.start + ROUND_MS ? 0 : Math.max(0, round.restUntil - now);
}

async function inRound<T>(ask: () => Promise<T>): Promise<T> {
  const now = performance.now();
  if (now >= round.start + ROUND_MS) Object.assign(round, { start: now, restUntil: now + 1000 });
  const { start } = round;
  const answer = await ask();
  if (round.start === start) round.restUntil = performance.now() + REST * (performance.now() - start);
  return answer;
}

/** Undefined while the run has no answer, and once it is no longer the open one. */
export function analyse<Name extends Analysis>(id: string, name: Name, ...args: ArgumentsOf<Name>) {
  return session.analyse(id, name, args) as Promise<AnswerTo<Name> | undefined>;
}

/** Changes whenever an answer about the current run might. */
function stageOf({ current: run, study }: SessionView): string | undefined {
  if (!run?.state) return undefined;
  const { scoredIteration, scores } = run.state;
  return [run.status, run.lacksRows, scoredIteration, Object.keys(scores), study?.study.complete].join();
}

/** The worker's latest answer to a question about the current run, asked again as the run moves on. */
export function useAnswer<Name extends Analysis>(
  name: Name,
  ...args: ArgumentsOf<Name>
): AnswerTo<Name> | undefined {
  const id = useSession(({ current }) => current?.id);
  const running = useSession(({ current }) => current?.status === "running");
  const attempts = useExplore((state) => state.attempts);
  const question = JSON.stringify(args);
  const [latest, setLatest] = useState<{ id?: string; answer?: unknown }>({});
  const line = useRef({ free: Promise.resolve(), answered: "", args });
  useEffect(() => void (line.current.args = args));

  useEffect(() => {
    if (!id) return;
    const state = line.current;
    let [wanted, asked, timer] = [true, "", undefined as ReturnType<typeof setTimeout> | undefined];

    async function ask(routine: boolean) {
      if (!wanted) return;
      const put = () =>
        analyse(id!, name, ...state.args).catch(
          (error) => void (wanted && useExplore.setState({ failure: describeFailure(error).message })),
        );
      const answer = await (routine ? inRound(put) : put());
      if (answer !== undefined) state.answered = id!;
      setLatest({ id, answer });
    }

    // What the user changes is answered at once. Only the training's own progress waits. No panel is drawn again until it has its answer.
    function follow(view: SessionView) {
      const stage = stageOf(view);
      if (!stage || stage === asked) return;
      const routine = running && asked !== "" && state.answered === id;
      asked = stage;
      clearTimeout(timer);
      timer = setTimeout(
        () => (state.free = state.free.then(() => (stage === asked ? ask(routine) : undefined))),
        routine ? untilNextRound() : 0,
      );
    }

    follow(useSession.getState());
    const unsubscribe = useSession.subscribe(follow);
    return () => {
      wanted = false;
      clearTimeout(timer);
      unsubscribe();
    };
  }, [name, id, running, question, attempts]);

  return latest.id === id ? (latest.answer as AnswerTo<Name>) : undefined;
}
