// A provider trusts a cluster's API by the CA that the cloud names. So the proxy's CA joins that one, for this run only.
import { editJsonText } from '../cassette/json-text.ts';
import type { Scrubber } from '../cassette/scrub/scrubber.ts';
import { clusterIn } from '../clouds/clouds.ts';
import type { Exchange, HttpResponse } from '../model/exchange.ts';

const decode = (base64: string): string => Buffer.from(base64, 'base64').toString();

/** The answer as the provider is to get it. `proxyCertificate` gives PEM. */
export async function withProxyTrusted(
  exchange: Exchange,
  proxyCertificate: () => Promise<string>,
  scrubber: Scrubber,
): Promise<HttpResponse> {
  const { response } = exchange;
  const certificate = clusterIn(exchange)?.certificate;
  if (certificate === undefined) return response;
  const own = await proxyCertificate();
  // A replay gives back what the test has sent on, which may be the joined value.
  if (decode(certificate).includes(own)) return response;
  // Some clients read only the first certificate.
  const pem = `${own}\n${decode(certificate)}`;
  const joined = Buffer.from(pem).toString('base64');
  // Wherever the test sends it, it gets the stand-in of the cluster's own CA.
  for (const value of [pem, joined]) scrubber.addSecret({ value });
  const text = editJsonText(response.body.toString(), { string: (value) => (value === certificate ? joined : value) });
  return { ...response, body: Buffer.from(text) };
}
