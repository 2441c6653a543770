import { useSession } from "../engine-client";
import { useExplore } from "./explore-store";
import { analyse } from "./use-answer";

/** The current run's verdict while it is worked out, or once that has been cancelled. */
export function Judging() {
  const { id, judging } = useSession((state) => state.current)!;
  const cancelled = useExplore(({ unjudged }) => unjudged === id);
  async function want(wanted: boolean) {
    await analyse(id, "wantVerdict", wanted);
    useExplore.setState(({ attempts }) => ({ unjudged: wanted ? undefined : id, attempts: attempts + 1 }));
  }
  return cancelled ? (
    <p className="card notice">
      The test against chance was cancelled, so nothing here says whether the views are linked.
      <button onClick={() => void want(true)}>Test against chance</button>
    </p>
  ) : (
    <p className="card notice">
      <span>
        Testing against chance… <progress aria-label="Progress of the verdict" value={judging ?? 0} />
      </span>
      <button onClick={() => void want(false)}>Cancel</button>
    </p>
  );
}
