// A pull request's recordings in a bucket are part of its change, though git does not show them.
import type { TolerantStore } from '../../cassette/bucket/read-only.ts';
import { hasPassed, isFromCloud, type TestResult } from '../../model/result.ts';
import type { RunSettings } from '../../runner/settings.ts';
import type { ChangedFiles } from './affected.ts';

/** As the files that they would be in a folder of cassettes. */
export async function recordingsAsChanges({ bucket, cassettesFolder }: RunSettings): Promise<ChangedFiles[]> {
  if (!bucket) return [];
  const recordingIds = await bucket.ownIds();
  return [{ folder: cassettesFolder, paths: recordingIds.map((recordingId) => `${recordingId}.har`) }];
}

/** Adds where a new recording went, and whether a stand-in's cassette hides one from the cloud that main has. */
export async function withBucketFacts(
  test: TestResult,
  store: TolerantStore,
  settings: RunSettings,
): Promise<TestResult> {
  const { bucket, replacesCloudCassettes } = settings;
  if (bucket === undefined || test.cassette === undefined) return test;
  const marked = { ...test };
  if (test.attempts && hasPassed(test)) marked.savedIn = store.isUnsaved(test) ? 'nowhere' : 'bucket';
  if (replacesCloudCassettes || isFromCloud(test.cassette.source)) return marked;
  const onMain = await bucket.claimsOnMain(test);
  if (isFromCloud(onMain?.source)) marked.hadCloudCassette = true;
  return marked;
}
