// Values that Google picks at random. Here they follow from a name, so that two recordings of a test agree.
import { createHash } from 'node:crypto';
import type { Json } from '../../text/json.ts';

export const hexOf = (seed: Json, length: number): string =>
  createHash('sha256').update(JSON.stringify(seed)).digest('hex').slice(0, length);

/** A number of exactly `length` digits. It starts with neither 0 nor 9, so that 19 digits fit an int64. */
export const digitsOf = (seed: Json, length: number): string =>
  BigInt(`0x${hexOf(seed, 64)}`)
    .toString()
    .slice(-length)
    .replace(/^[09]/, '1');

export const uuidOf = (seed: Json): string => hexOf(seed, 32).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

export const fingerprintOf = (seed: Json): string => Buffer.from(hexOf(seed, 16), 'hex').toString('base64');

export const projectNumber = (project: string): string => (/^\d+$/.test(project) ? project : digitsOf(project, 12));

export const now = (): string => new Date().toISOString();
