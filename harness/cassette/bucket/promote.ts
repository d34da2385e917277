// Moves one cassette from a pull request's layer to main, unless main would lose something by it.
import { mayReplace } from '../../model/result.ts';
import { parseCassette, UnreadableCassette } from '../har.ts';
import { claimsIn, SIGN_OF_CLOUD } from '../store.ts';
import { isTrouble } from './client.ts';
import { isBasedOn, labelsOf } from './labels.ts';
import type { BucketStore } from './store.ts';

export type Promotion =
  /** Main has it now, and the pull request's layer no longer does. */
  | { status: 'promoted' }
  /** It stays in the pull request's layer. `raced`: another run wrote one of the two cassettes during this promotion. */
  | { status: 'held'; cause: 'over-cloud' | 'main-is-newer' | 'raced' }
  | { status: 'held'; cause: 'unreadable'; message: string };

export interface Overrides {
  replaceCloudCassettes?: boolean;
  replaceNewer?: boolean;
}

/** A damaged cassette on main counts as the cloud's where it shows a sign of that. */
function mayReplaceText(onMain: string, own: string): boolean {
  const old = claimsIn(onMain)?.source ?? (SIGN_OF_CLOUD.test(onMain) ? 'cloud' : undefined);
  return mayReplace(old, parseCassette(own).facts.source);
}

async function move(recordingId: string, store: BucketStore, overrides: Overrides): Promise<Promotion> {
  const { top, main } = store;
  const ownText = await store.textOf(recordingId, top);
  const own = await top.find(recordingId);
  // Another promotion has moved it since it was listed.
  if (ownText === undefined || own === undefined) return { status: 'promoted' };
  parseCassette(ownText);

  const mainText = await store.textOf(recordingId, main);
  const onMain = await main.find(recordingId);
  // The two are the same after a promotion that was cut off before it had deleted the pull request's.
  if (mainText !== ownText) {
    if (!overrides.replaceCloudCassettes && !mayReplaceText(mainText ?? '', ownText)) {
      return { status: 'held', cause: 'over-cloud' };
    }
    if (!overrides.replaceNewer && onMain && !isBasedOn(own, onMain)) return { status: 'held', cause: 'main-is-newer' };
    await main.save(recordingId, Buffer.from(ownText), labelsOf(ownText));
  }
  await top.delete(recordingId);
  return { status: 'promoted' };
}

export async function promoteCassette(
  recordingId: string,
  store: BucketStore,
  overrides: Overrides,
): Promise<Promotion> {
  try {
    return await move(recordingId, store, overrides);
  } catch (error) {
    if (error instanceof UnreadableCassette) return { status: 'held', cause: 'unreadable', message: error.message };
    if (isTrouble(error, 'changed')) return { status: 'held', cause: 'raced' };
    throw error;
  }
}
