// Splits tests between machines, so that each machine works out the same split by itself.
import type { Shard } from '../model/result.ts';
import { compareTests, type TestId } from '../model/test-id.ts';

/**
 * The tests of one shard, in their given order. The largest test goes first, each to the shard with the least so far.
 * A test of size 0 has no cassette yet and may have to be recorded, so it counts as one of average size.
 */
export function selectShard<T extends TestId>(tests: T[], shard: Shard, sizeOf: (test: T) => number): T[] {
  const sized = tests.map((test) => ({ test, size: sizeOf(test) }));
  const known = sized.filter(({ size }) => size > 0);
  const average = Math.ceil(known.reduce((sum, { size }) => sum + size, 0) / known.length) || 1;
  const largestFirst = sized
    .map(({ test, size }) => ({ test, size: size || average }))
    .sort((a, b) => b.size - a.size || compareTests(a.test, b.test));

  const shards = Array.from({ length: Math.min(shard.count, tests.length) }, () => ({ load: 0, tests: new Set<T>() }));
  for (const { test, size } of largestFirst) {
    const lightest = shards.reduce((least, other) => (other.load < least.load ? other : least));
    lightest.load += size;
    lightest.tests.add(test);
  }
  return tests.filter((test) => shards[shard.index - 1]?.tests.has(test));
}
