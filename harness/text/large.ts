// A body of many megabytes comes again in every read of its resource, and passes through many hands.
import { createHash } from 'node:crypto';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const LARGE_BYTES = 2 ** 20;
const WORTH_COLLECTING_BYTES = 8 * LARGE_BYTES;

export const isLarge = ({ length }: Buffer | string): boolean => length > LARGE_BYTES;

let collectGarbage: (() => void) | undefined;

/** Call it before large data is copied. V8 would let a dozen dead copies pile up before it freed any. */
export function makeRoomFor(data: Uint8Array | string): void {
  if (data.length < WORTH_COLLECTING_BYTES) return;
  setFlagsFromString('--expose-gc');
  collectGarbage ??= runInNewContext('gc') as () => void;
  collectGarbage();
}

const byDigest = new Map<string, WeakRef<Buffer>>();
const forgetting = new FinalizationRegistry<string>((digest) => {
  if (byDigest.get(digest)?.deref() === undefined) byDigest.delete(digest);
});

/** The bytes of a body. Equal large ones are one Buffer, so nothing may write to it. */
export function sharedBytes(body: Buffer | string): Buffer {
  const asBuffer = (): Buffer => (typeof body === 'string' ? Buffer.from(body) : body);
  if (!isLarge(body)) return asBuffer();
  makeRoomFor(body);
  const digest = createHash('sha256').update(body).digest('hex');
  const known = byDigest.get(digest)?.deref();
  if (known) return known;
  const bytes = asBuffer();
  byDigest.set(digest, new WeakRef(bytes));
  forgetting.register(bytes, digest);
  return bytes;
}
