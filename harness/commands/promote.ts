// `tfvcr promote`: makes the recordings of a merged pull request main's.
import { type Overrides, type Promotion, promoteCassette } from '../cassette/bucket/promote.ts';
import { readJob } from '../github/actions.ts';
import { UsageError } from '../model/errors.ts';
import { printableLine } from '../render/plain-text.ts';
import { counted } from '../text/markdown.ts';
import { type BucketChoice, bucketOf, namedPullRequest } from './bucket.ts';
import type { Caller } from './caller.ts';

export type PromoteOptions = BucketChoice & Overrides;

function describeHold(hold: Promotion & { status: 'held' }): string {
  switch (hold.cause) {
    case 'over-cloud':
      return "main's may be the only evidence from a real cloud. Record it in the cloud, or pass --replace-cloud-cassettes.";
    case 'main-is-newer':
      return "main's has changed since this one was recorded. Record it again with the same --pr, or pass --replace-newer.";
    case 'raced':
      return 'another run wrote it at the same time. Run this command again.';
    case 'unreadable':
      return `it, or main's, ${hold.message}`;
  }
}

/** False where a cassette was held back. */
export async function promote(options: PromoteOptions, caller: Caller): Promise<boolean> {
  const store = bucketOf(options, caller);
  if (!store) throw new UsageError('promote moves cassettes within a bucket. Set VCR_PATH=gs://BUCKET/PREFIX.');
  const { pullRequest } = store;
  if (pullRequest === undefined) throw new UsageError('Name the merged pull request with --pr NUMBER.');
  const isFromEvent = namedPullRequest(options, caller.env) === undefined;
  if (isFromEvent && !readJob(caller.env).pull?.isMerged) {
    throw new UsageError(`pull request ${pullRequest} is not merged. To promote it anyway, pass --pr ${pullRequest}.`);
  }

  const recordingIds = await store.ownIds();
  if (recordingIds.length === 0) {
    console.log(`Nothing to promote: there are no cassettes in ${store.top.url}`);
    return true;
  }
  let heldCount = 0;
  for (const recordingId of recordingIds) {
    const promotion = await promoteCassette(recordingId, store, options);
    if (promotion.status === 'held') heldCount++;
    const line =
      promotion.status === 'held' ? `HELD ${recordingId}: ${describeHold(promotion)}` : `PROMOTED ${recordingId}`;
    console.log(printableLine(line));
  }
  const promoted = `${counted(recordingIds.length - heldCount, 'cassette')} promoted to ${store.main.url}`;
  console.log(heldCount > 0 ? `${promoted}, ${heldCount} held in ${store.top.url}` : promoted);
  return heldCount === 0;
}
