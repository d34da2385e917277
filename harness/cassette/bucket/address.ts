// Reads `gs://BUCKET/PATH`, and refuses the URLs of other stores.
import { UsageError } from '../../model/errors.ts';

export interface BucketAddress {
  bucket: string;
  /** With no slash at either end. It may be empty. */
  path: string;
}

const BUCKET_NAME = /^[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]$/;
/** Also a URL in quotes, or one that has lost a slash. A single letter before the colon is a Windows drive. */
const SCHEME = /^["']?([a-z][a-z0-9+.-]+):[/\\]|^(gs):/i;

/** Undefined where the text is a file's path. `given` names the variable or flag, for a message. */
export function parseBucketAddress(text: string, given: string): BucketAddress | undefined {
  const url = text.trim();
  const [, slashed, bare] = SCHEME.exec(url) ?? [];
  const scheme = (slashed ?? bare)?.toLowerCase();
  if (scheme === undefined) return undefined;
  // The rest of a foreign URL is not shown, since it may hold a password.
  if (scheme !== 'gs')
    throw new UsageError(`${given} takes a local path or gs://BUCKET/PREFIX, and no ${scheme}:// URL.`);

  const [, name = '', path = ''] = /^gs:\/\/([^/]*)(.*)$/i.exec(url) ?? [];
  // A bucket's name is always in lower case, while an object's is kept as it was typed.
  const bucket = name.toLowerCase();
  if (!BUCKET_NAME.test(bucket))
    throw new UsageError(
      `${given} is ${url}, which names no bucket. Write gs://BUCKET/PREFIX. A bucket's name has 3 to 222 letters, digits, dots, dashes and underscores.`,
    );
  const segments = path.split('/').filter((segment) => segment !== '');
  if (segments.some((segment) => segment === '.' || segment === '..')) {
    throw new UsageError(`${given} is ${url}, but a path in a bucket cannot have "." or "..".`);
  }
  return { bucket, path: segments.join('/') };
}

/** Where a storage emulator listens. Like Google's other tools, this takes a bare HOST:PORT for plain HTTP. */
export function parseEmulatorHost(text: string | undefined): string | undefined {
  const host = text?.trim();
  if (!host) return undefined;
  const url = host.includes('://') ? host : `http://${host}`;
  if (/^https?:/i.test(url) && URL.canParse(url)) return new URL(url).origin;
  throw new UsageError(`STORAGE_EMULATOR_HOST is "${host}", but it takes HOST:PORT or http://HOST:PORT.`);
}
