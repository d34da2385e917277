// Gets a release from its publisher, or a mirror of it, and verifies its SHA-256 checksum.
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { openPromise } from 'yauzl';
import type { Environment } from '../../model/environment.ts';
import { parseJson, stringAt } from '../../text/json.ts';
import { sha256OfFile } from './cache.ts';
import { createDownloader, type Downloader } from './download.ts';
import { type FetchRelease, isBinaryOf, PLATFORM, PROVIDER_PREFIX, type Progress, type Release } from './release.ts';

interface Archive {
  url: string;
  sha256: string;
}

export function officialReleases(env: Environment, progress: Progress): FetchRelease {
  return async (release, staging) => {
    const mirror = env.TFVCR_RELEASES_URL?.trim().replace(/\/+$/, '') || undefined;
    if (mirror?.toLowerCase() === 'off') throw new Error('TFVCR_RELEASES_URL is off');
    if (mirror && !/^https?:\/\/./i.test(mirror)) throw new Error('TFVCR_RELEASES_URL must be an http(s) URL or "off"');
    const downloader = createDownloader(env, progress);
    const zip = join(staging, 'release.zip');
    try {
      const isThirdParty = release.namespace !== 'hashicorp' && release.product.startsWith(PROVIDER_PREFIX);
      const findArchive = isThirdParty ? findInRegistry : findInReleases;
      const archive = await findArchive(release, mirror, downloader);
      await downloader.save(archive.url, zip);
      const sha256 = await sha256OfFile(zip);
      if (sha256 !== archive.sha256.toLowerCase()) {
        throw new Error(`the download has the checksum ${sha256}, but ${archive.sha256} is published`);
      }
    } finally {
      await downloader.close();
    }
    return extract(zip, release.product, join(staging, release.product));
  };
}

async function findInReleases(release: Release, mirror: string | undefined, downloader: Downloader): Promise<Archive> {
  const { product, version } = release;
  const folder =
    product === 'tofu' && !mirror
      ? `https://github.com/opentofu/opentofu/releases/download/v${version}`
      : `${mirror ?? 'https://releases.hashicorp.com'}/${product}/${version}`;
  const name = `${product}_${version}_${PLATFORM}.zip`;
  const sums = await downloader.text(`${folder}/${product}_${version}_SHA256SUMS`);
  const lines = sums.split('\n').map((line) => line.trim().split(/\s+\*?/));
  const sha256 = lines.find(([, file]) => file === name)?.[0];
  if (!sha256) throw new Error(`the release's list of checksums has no ${name}`);
  return { url: `${folder}/${name}`, sha256 };
}

async function findInRegistry(release: Release, mirror: string | undefined, downloader: Downloader): Promise<Archive> {
  const provider = `${release.namespace}/${release.product.slice(PROVIDER_PREFIX.length)}/${release.version}`;
  const address = `${mirror ?? 'https://registry.terraform.io'}/v1/providers/${provider}/download/${PLATFORM.replace('_', '/')}`;
  const answer = parseJson(await downloader.text(address));
  const url = stringAt(answer, 'download_url');
  const sha256 = stringAt(answer, 'shasum');
  if (!url || !sha256) throw new Error('the registry names no download and checksum');
  return { url: new URL(url, address).href, sha256 };
}

/** Takes the binary alone, so no name in the archive decides where anything is written. */
async function extract(zip: string, product: string, binary: string): Promise<string> {
  const archive = await openPromise(zip);
  for await (const entry of archive.eachEntry()) {
    if (!isBinaryOf(product, entry.fileName)) continue;
    await pipeline(await archive.openReadStreamPromise(entry), createWriteStream(binary));
    return binary;
  }
  throw new Error(`the archive holds no ${product}`);
}
