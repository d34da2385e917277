// Tells a test's scrubber what Terraform treats as sensitive, before the provider can send it.
//
//   the config  gives what is spelt out, and so also what a data source sends during the plan
//   the plan    gives what Terraform works out; it is made only where the config has such a thing
//   the state   gives what the cloud has made
import { decodingsOfAll, valuesAmong } from '../cassette/scrub/decodings.ts';
import { type Marked, stringsIn } from '../hcl/marked.ts';
import type { MarkedValue, Place } from '../model/cloud.ts';
import type { SensitivePaths } from '../model/schema.ts';
import { isTestName } from '../model/sweep.ts';
import type { Recorder } from '../session/recorder.ts';
import { TerraformRejection } from '../terraform/errors.ts';
import type { Output } from '../terraform/process.ts';
import { markedInPlan, markedInState, markedInTest } from '../terraform/sensitive.ts';
import type { State } from '../terraform/state.ts';
import type { Terraform } from '../terraform/terraform.ts';
import type { JsonObject } from '../text/json.ts';
import { lastSegment } from '../text/paths.ts';

type Traffic = Pick<Recorder, 'scrubber' | 'calls'>;

export class Marks {
  readonly #recorder: Traffic;
  readonly #seed: string;
  /** Marked values that are names: the test's place, and what a request's path had before it was marked. */
  readonly #names: Set<string>;
  readonly #isOwnMark: (output: string) => boolean;
  #hasUnknownParts = false;
  #paths: SensitivePaths = new Map();
  /** Whether the config that was read last has sensitive values that only a plan shows. */
  needsPlan = false;

  /** `isOwnMark` tells the outputs that only tfvcr has marked. */
  constructor(
    recorder: Traffic,
    { seed, place }: { seed: string; place: Place },
    isOwnMark = (_output: string) => false,
  ) {
    this.#isOwnMark = isOwnMark;
    this.#recorder = recorder;
    this.#seed = seed;
    this.#names = new Set(Object.values(place));
  }

  learnConfig({ values, needsPlan, hasUnknownParts }: Marked, paths: SensitivePaths): void {
    this.#hasUnknownParts = hasUnknownParts;
    this.#paths = paths;
    this.needsPlan = needsPlan;
    this.#learn(values);
  }

  /** From the plan that was saved last. Terraform saves one that fails too, unless the config is invalid. */
  async learnPlan(terraform: Pick<Terraform, 'showPlan'>): Promise<void> {
    try {
      const { entries } = await terraform.showPlan();
      const theirs = entries.filter(
        ({ isOutput, address }) => !(isOutput && this.#isOwnMark(address.replace('output.', ''))),
      );
      this.#learn(markedInPlan(theirs, this.#paths));
    } catch (error) {
      if (!(error instanceof TerraformRejection)) throw error;
    }
  }

  learnVariables(variables: JsonObject): void {
    const named = Object.entries(variables);
    this.#learn(named.flatMap(([name, given]) => stringsIn(given).map((value) => ({ name, value, isDerived: false }))));
  }

  /**
   * Too late for a replay, which must then fail where such a value was sent. That is better than keeping it.
   * So a recording learns only what the scrubber would otherwise leave in its traffic.
   */
  learnAfterTest(output: Output, { isReplay }: { isReplay: boolean }): void {
    this.#hasUnknownParts = false;
    const marked = markedInTest(output, this.#paths);
    this.#learn(isReplay || marked.length === 0 ? marked : this.#leftInTraffic(marked));
  }

  #leftInTraffic(marked: readonly MarkedValue[]): MarkedValue[] {
    const { calls, scrubber } = this.#recorder;
    const texts = calls.flatMap(({ request, response }) => {
      const { url, body } = scrubber.scrubRequest(request);
      return [url, body, response ? scrubber.scrubResponse(response).body : ''];
    });
    const values = marked.map(({ value }) => value);
    const left = valuesAmong(decodingsOfAll(texts), values);
    return marked.filter(({ value }) => left.includes(value));
  }

  learnState(state: State): void {
    const outputs = Object.entries(state.outputs ?? {}).filter(([name]) => !this.#isOwnMark(name));
    const values = markedInState({ ...state, outputs: Object.fromEntries(outputs) }, this.#paths);
    const paths = this.#recorder.calls.map(({ request }) => `${new URL(request.url).pathname}/`);
    for (const { value, isDerived } of values) {
      const name = value.replace(/^https:.*?(?=\/projects\/)/, '').replace(/^\//, '');
      if (isDerived && paths.some((path) => path.includes(`/${name}/`))) this.#names.add(value);
    }
    this.#learn(values);
  }

  #learn(values: readonly MarkedValue[]): void {
    const isName = (value: string): boolean =>
      this.#names.has(value) || (isTestName(lastSegment(value)) && value.includes(this.#seed));
    const secrets = values.filter(({ value }) => !isName(value));
    this.#recorder.scrubber.addMarked(secrets, { hasUnknownParts: this.#hasUnknownParts });
  }
}
