// The variables of a program that runs Terraform by itself: the user's own, but for those that choose programs, clouds
// and proxies.
import { CLOUDS } from '../clouds/clouds.ts';
import type { Environment } from '../model/environment.ts';
import type { Session } from '../session/session.ts';

// AWS_CA_BUNDLE would hide the proxy's certificate. It gets no new value, since AWS's SDK refuses any when a provider
// brings its own HTTP client.
const REPLACED =
  /^(TF_(CLI_CONFIG_FILE|PLUGIN_CACHE_.*|REATTACH_PROVIDERS)|TERRAFORM_CONFIG|(ALL|NO)_PROXY|AWS_CA_BUNDLE|PATH)$/i;

export function commandEnvironment(
  env: Environment,
  session: Session,
  given: Environment,
  folder: string,
): Environment {
  const isKept = (name: string): boolean =>
    !REPLACED.test(name) && !CLOUDS.some(({ variables }) => variables.test(name));
  const certificate = given.SSL_CERT_FILE;
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => isKept(name))),
    ...given,
    ...session.variables,
    ...(certificate && { CURL_CA_BUNDLE: certificate, NODE_EXTRA_CA_CERTS: certificate }),
    NO_PROXY: 'localhost,127.0.0.1,::1',
    // Google's own Go tests take this as the folder for cassettes of their own.
    ...(session.variables.VCR_PATH && { VCR_PATH: folder }),
    TFVCR_SUFFIX: session.seed,
    TF_VAR_tfvcr_suffix: session.seed,
    TF_VAR_tfvcr_project: session.place.project,
  };
}
