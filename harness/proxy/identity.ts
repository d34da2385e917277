// What lets a proxy be the same one from run to run, for a provider that outlives a run.
import { randomBytes, webcrypto } from 'node:crypto';
import { createServer } from 'node:http';
import { listenOnLoopback } from './serve.ts';

export const KEY_ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

export interface ProxyIdentity {
  port: number;
  password: string;
  /** The CA's. */
  key: webcrypto.JsonWebKey;
}

export const newPassword = (): string => randomBytes(16).toString('hex');

export const newKeys = (): Promise<webcrypto.CryptoKeyPair> =>
  webcrypto.subtle.generateKey(KEY_ALGORITHM, true, ['sign', 'verify']);

export async function keysOf({ key }: ProxyIdentity): Promise<webcrypto.CryptoKeyPair> {
  const publicPart = { ...key, d: undefined, key_ops: undefined };
  return {
    privateKey: await webcrypto.subtle.importKey('jwk', key, KEY_ALGORITHM, true, ['sign']),
    publicKey: await webcrypto.subtle.importKey('jwk', publicPart, KEY_ALGORITHM, true, ['verify']),
  };
}

export async function newProxyIdentity(): Promise<ProxyIdentity> {
  const { url, close } = await listenOnLoopback(createServer(), 0);
  await close();
  const key = await webcrypto.subtle.exportKey('jwk', (await newKeys()).privateKey);
  return { port: Number(new URL(url).port), password: newPassword(), key };
}
