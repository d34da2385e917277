// After a compiled test or a `.tftest.hcl` file against an upstream: deletes what it has left, and says what could not be.
// Both destroy by themselves, but not where that fails, or after a panic that ends the whole process.
import type { HttpRequest } from '../model/exchange.ts';
import type { Failure } from '../model/result.ts';
import { namesTestResource } from '../model/sweep.ts';
import type { Recorder } from '../session/recorder.ts';
import { findSurvivors, removeStrays } from '../session/survivors.ts';
import { notesOnNameless, type Suspect, suspectsAmong } from '../session/suspects.ts';
import { lastSegment } from '../text/paths.ts';
import type { FullState } from './compiled/folders.ts';
import { GENERATING_PROVIDERS } from './generated.ts';
import { deleteAdvice, leakAdvice } from './leak-advice.ts';
import type { RunSettings } from './settings.ts';
import { describeRemoved, describeSurvivor, leakOf } from './teardown.ts';
import { DESTROY_LIMIT_SECONDS } from './time-limit.ts';

/** What only the state holds. */
const NOT_IN_A_CLOUD = new RegExp(`(^|\\.)(${[...GENERATING_PROVIDERS, 'null', 'terraform'].join('|')})_\\w+\\.`);

export interface Remains {
  recorder: Recorder;
  goRequests: ReadonlySet<HttpRequest>;
  states(): FullState[];
  /** The name of the folder in which a state is kept. */
  keptAs: string;
  settings: RunSettings;
}

const pathOf = ({ url }: Suspect): string => new URL(url).pathname;

/** What Go code has made under another name than a test's is shared with other tests, and is meant to stay. */
function ownSuspects({ recorder, goRequests }: Remains): Suspect[] {
  const ofGo = recorder.calls.filter(({ request }) => goRequests.has(request) && !namesTestResource(request));
  const shared = new Set(suspectsAmong(ofGo).map(pathOf));
  return suspectsAmong(recorder.calls).filter((suspect) => !shared.has(pathOf(suspect)));
}

function adviceOnStates(states: readonly FullState[], { keptAs, settings }: Remains): string[] {
  return states.map(({ folder, isUsers }, index) =>
    isUsers
      ? `Its state is in ${folder}. Run terraform destroy there.`
      : leakAdvice({ home: folder, cwd: folder }, `${keptAs}-${index + 1}`, settings).keepState(),
  );
}

/** In place of the destroy: keeps the states, and says how to finish by hand. */
export function adviceIfAbandoned(remains: Remains): string[] {
  const suspects = ownSuspects(remains).toReversed();
  return [...deleteAdvice(suspects, remains.settings), ...adviceOnStates(remains.states(), remains)];
}

/** A state may list what tfvcr has since deleted, or seen to be gone. `settled` are the paths of all that it looked for. */
function unsettledIn({ instances }: FullState, settled: readonly string[]): string[] {
  return instances
    .filter(({ address }) => !NOT_IN_A_CLOUD.test(address))
    .filter(({ id }) => !settled.some((path) => path.endsWith(`/${lastSegment(String(id))}`)))
    .map(({ address, id }) => `${address} (${id}) is still in the state`);
}

export async function clearLeftovers(
  remains: Remains,
  hasFailed: boolean,
): Promise<{ leak?: Failure; notes: string[] }> {
  const { recorder, settings } = remains;
  recorder.enter('destroy');
  const survivors = await findSurvivors(recorder, () => ownSuspects(remains));
  const limit = AbortSignal.timeout(DESTROY_LIMIT_SECONDS.remote * 1000);
  const { removed, remaining } = await removeStrays(survivors, recorder, limit);
  const deletions = removed.map(describeRemoved);

  const states = remains.states();
  const settled = suspectsAmong(recorder.calls).map(pathOf);
  const left = [...remaining.map(describeSurvivor), ...states.flatMap((state) => unsettledIn(state, settled))];
  if (left.length > 0) {
    const advice = [...deleteAdvice(remaining, settings), ...adviceOnStates(states, remains)];
    return { leak: leakOf('The test has ended, and not everything is gone.', left, advice).failure, notes: deletions };
  }
  if (!hasFailed && deletions.length > 0) return { leak: { kind: 'leak', message: deletions.join('\n') }, notes: [] };
  return { notes: [...deletions, ...notesOnNameless(recorder.calls)] };
}
