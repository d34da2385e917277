// A throwaway certificate authority. No trust store learns of it, and but for --attach its key lives in memory only.
import 'reflect-metadata';
import { KeyObject } from 'node:crypto';
import { isIP } from 'node:net';
import { createSecureContext, type SecureContext } from 'node:tls';
import * as x509 from '@peculiar/x509';
import { KEY_ALGORITHM, keysOf, newKeys, type ProxyIdentity } from './identity.ts';

export interface Authority {
  certificatePem: string;
  contextFor(host: string): Promise<SecureContext>;
}

const DAY_MS = 86_400_000;

export async function createAuthority(identity?: ProxyIdentity): Promise<Authority> {
  const [keys, hostKeys] = await Promise.all([identity ? keysOf(identity) : newKeys(), newKeys()]);
  const terms = {
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + 30 * DAY_MS),
    signingAlgorithm: KEY_ALGORITHM,
  };
  // Python from 3.13 on refuses certificates without key identifiers.
  const root = await x509.X509CertificateGenerator.createSelfSigned({
    ...terms,
    name: 'CN=tfvcr throwaway CA',
    keys,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  const hostKey = KeyObject.from(hostKeys.privateKey).export({ type: 'pkcs8', format: 'pem' });

  async function issue(host: string): Promise<SecureContext> {
    const certificate = await x509.X509CertificateGenerator.create({
      ...terms,
      subject: 'CN=tfvcr proxy',
      issuer: root.subject,
      publicKey: hostKeys.publicKey,
      signingKey: keys.privateKey,
      extensions: [
        new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? 'ip' : 'dns', value: host }]),
        await x509.SubjectKeyIdentifierExtension.create(hostKeys.publicKey),
        await x509.AuthorityKeyIdentifierExtension.create(keys.publicKey),
      ],
    });
    // Without a session id, OpenSSL fails a resumed connection where the server asks for client certificates.
    return createSecureContext({ key: hostKey, cert: certificate.toString('pem'), sessionIdContext: 'tfvcr' });
  }

  const issued = new Map<string, Promise<SecureContext>>();
  return {
    certificatePem: root.toString('pem'),
    contextFor(host) {
      const context = issued.get(host) ?? issue(host);
      issued.set(host, context);
      return context;
    },
  };
}
