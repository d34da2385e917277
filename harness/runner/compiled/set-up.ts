// What a Go test does before its first Terraform command. Helpers such as BootstrapSharedTestNetwork look there for a
// resource that all tests share, and make it where it is missing. A test that had to make one is started again, so
// that its cassette shows the resource as found, whichever test came first.
import { describeRequest, isSuccess } from '../../model/exchange.ts';
import { namesTestResource } from '../../model/sweep.ts';
import type { Call, Recorder } from '../../session/recorder.ts';

/** Another run has made it in the meantime. */
const CONFLICT = 409;

export class SetUp {
  readonly #recorder: Recorder;
  /** The writes of the starts before this one. A helper may send one in every start. */
  readonly #earlierWrites = new Set<string>();
  #restartsLeft: number;
  #firstCall = 0;

  constructor(recorder: Recorder, mostRestarts: number) {
    this.#recorder = recorder;
    this.#restartsLeft = mostRestarts;
  }

  /** Ask only while no Terraform command has run. */
  get needsRestart(): boolean {
    return this.#restartsLeft > 0 && this.#sharedWrites().some((write) => !this.#earlierWrites.has(write));
  }

  restart(): void {
    for (const write of this.#sharedWrites()) this.#earlierWrites.add(write);
    this.#restartsLeft -= 1;
    this.#firstCall = this.#recorder.calls.length;
    this.#recorder.forgetTraffic();
  }

  #sharedWrites(): string[] {
    const { calls, rulesOf } = this.#recorder;
    const ofThisStart = calls.slice(this.#firstCall);
    const isRead = ({ request }: Call): boolean => rulesOf(request).isRead(request);
    const firstLookup = ofThisStart.findIndex(isRead);
    return (firstLookup < 0 ? [] : ofThisStart.slice(firstLookup))
      .filter((call) => !isRead(call) && !namesTestResource(call.request))
      .filter(({ response }) => response && (isSuccess(response) || response.status === CONFLICT))
      .map(({ request }) => `${describeRequest(request)} ${request.body}`);
  }
}

/** Lets one test at a time set up, so that two do not both find a shared resource missing. */
export class SetUpTurns {
  #last = Promise.resolve();

  /** Gives the function that ends the turn. */
  async take(): Promise<() => void> {
    const earlier = this.#last;
    let endTurn = (): void => {};
    this.#last = new Promise((resolve) => {
      endTurn = resolve;
    });
    await earlier;
    return endTurn;
  }
}
