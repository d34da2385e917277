// What tfvcr writes into an object's metadata, so that a listing answers what would otherwise take a download.
import { CASSETTE_SOURCES } from '../../model/result.ts';
import { type Claims, claimsIn } from '../store.ts';
import type { StoredObject } from './client.ts';

export function labelsOf(text: string): Record<string, string> {
  const claims = claimsIn(text);
  return claims ? { source: claims.source, compiled: String(claims.isCompiled) } : {};
}

/** Undefined for an object that another tool has copied into the bucket. */
export function claimsOnLabels({ labels }: StoredObject): Claims | undefined {
  const source = CASSETTE_SOURCES.find((it) => it === labels.source);
  return source && { source, isCompiled: labels.compiled === 'true' };
}

/** A pull request's cassette names the one that main had when it was recorded. */
export const labelOfBase = (onMain: StoredObject | undefined): Record<string, string> =>
  onMain ? { base: onMain.checksum.value } : {};

export const isBasedOn = (own: StoredObject, onMain: StoredObject): boolean =>
  own.labels.base === onMain.checksum.value;
