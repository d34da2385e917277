// Lets a fork's presubmit record from the emulator and replay that, though it may not write to the bucket.
import type { TestId } from '../../model/test-id.ts';
import { cassetteOf, formatHar, parseHar } from '../har.ts';
import { type CassetteStore, recordingIdOf } from '../store.ts';
import { isTrouble } from './client.ts';

export interface TolerantStore extends CassetteStore {
  /** Whether the test's new cassette lasts only as long as this run. */
  isUnsaved(test: TestId): boolean;
}

/**
 * Holds, in memory, the emulator's recordings that the store refuses: they cost nothing to make again. Any other
 * recording that is refused still fails its test, and is kept on disk.
 */
export function toleratingReadOnly(store: CassetteStore): TolerantStore {
  const held = new Map<string, string>();
  const isUnsaved = (test: TestId): boolean => held.has(recordingIdOf(test));
  return {
    isUnsaved,
    async onFindRecording(recordingId) {
      const text = held.get(recordingId);
      return text === undefined ? store.onFindRecording(recordingId) : parseHar(text);
    },
    async onSaveRecording(recordingId, har) {
      try {
        await store.onSaveRecording(recordingId, har);
      } catch (error) {
        if (!isTrouble(error, 'denied') || cassetteOf(har).facts.source !== 'emulator') throw error;
        held.set(recordingId, formatHar(har));
      }
    },
    onDeleteRecording: (recordingId) => store.onDeleteRecording(recordingId),
    pathOf: (test) => (isUnsaved(test) ? `${recordingIdOf(test)}.har (not saved)` : store.pathOf(test)),
    sizeOf: (test) => store.sizeOf(test),
    claimsOf: (test) => store.claimsOf(test),
    mayBeFromCloud: (test) => store.mayBeFromCloud(test),
  };
}
