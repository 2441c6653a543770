import type { Backend } from "../../backend/backend";
import { describeFailure, type Failure } from "../../common/errors";
import type { Backends } from "../../run/backends";
import type { Settings } from "../../run/settings-table";
import type { Speed } from "../../run/speed";

export type BackendState = Pick<Backend, "name" | "device" | "note"> | { failure: Failure };

/** Tells the page what the next run would run on. */
export class Machine {
  private choice: Settings["backend"] | undefined;

  constructor(
    private readonly backends: Backends,
    private readonly send: (state: { backend?: BackendState }) => void,
  ) {}

  async choose(choice: Settings["backend"]): Promise<void> {
    if (choice !== this.choice) this.send({ backend: undefined });
    this.choice = choice;
    const backend = await this.backends
      .describe(choice)
      .catch((error) => ({ failure: describeFailure(error) }));
    if (choice === this.choice) this.send({ backend });
  }

  /** Undefined if the back end does not work. */
  speed(choice: Settings["backend"]): Promise<Speed | undefined> {
    return this.backends
      .get(choice)
      .then(async (backend) => (await import("../../run/speed")).measureSpeed(backend))
      .catch(() => undefined);
  }

  /** The lessons' and the Playground's models are so small that a GPU would spend its time on round trips. */
  forLessons(): Promise<Backend> {
    return this.backends.get("cpu");
  }
}
