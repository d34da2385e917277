// Sends requests with exactly the credentials that the provider would use, by borrowing them from the provider.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../model/environment.ts';
import { UsageError } from '../../model/errors.ts';
import { errorResponse, type Handler, type Headers } from '../../model/exchange.ts';
import type { RouteName } from '../../model/route.ts';
import { credentialsOf } from '../../session/own-requests.ts';
import { openRoute } from '../../session/route.ts';
import type { Session } from '../../session/session.ts';
import { childEnvironment } from '../../terraform/environment.ts';
import { TerraformRejection } from '../../terraform/errors.ts';
import type { ProviderProgram, TerraformProgram } from '../../terraform/install/programs.ts';
import { Janitor } from '../../terraform/janitor.ts';
import { writeCliConfig } from '../../terraform/mirror.ts';
import { spawnTerraform } from '../../terraform/process.ts';
import { Terraform } from '../../terraform/terraform.ts';
import type { SweepableCloud } from './client.ts';

const PROBE_TIMEOUT_MS = 120_000;

/** All that a provider needs in order to sign in. */
export interface SignIn {
  cloud: SweepableCloud;
  session: Session;
  terraform: TerraformProgram;
  provider: ProviderProgram;
  route: RouteName;
  env: Environment;
}

/** Borrows now, and again when a token that has worked is refused, since a sweep can outlast one. */
export async function withCredentials(send: Handler, borrow: () => Promise<Headers>): Promise<Handler> {
  let loan = { headers: borrow(), hasWorked: false };
  await loan.headers;
  return async function authorized(request) {
    const used = loan;
    const response = await send({ ...request, headers: await used.headers });
    if (response.status !== 401) used.hasWorked = true;
    if (response.status !== 401 || !used.hasWorked) return response;
    if (loan === used) loan = { headers: borrow(), hasWorked: false };
    return authorized(request);
  };
}

/** Lets the provider sign in and begin one read, which is not sent on. */
export async function borrowCredentials(signIn: SignIn): Promise<Headers> {
  const { cloud, session, provider } = signIn;
  const { recorder, place } = session;
  const janitor = new Janitor();
  const route = await openRoute(signIn.route, janitor.folder);
  let borrowed: Headers | undefined;
  route.proxy.attach({
    onError: recorder.onError,
    tunnel: recorder.tunnel,
    async handle(request) {
      if (recorder.isTokenRequest(request) || !request.url.includes(`/${place.project}/`))
        return recorder.handle(request);
      recorder.scrubber.learnRequest(request);
      borrowed = credentialsOf(request);
      return errorResponse(400, 'tfvcr needed only the headers of this request.');
    },
  });
  try {
    const complaint = await planProbe(signIn, janitor, route.variablesFor([cloud], provider.name));
    if (borrowed) return borrowed;
    throw new UsageError(
      `The ${provider.name} provider could not sign in. Give it credentials as for --mode record.\n${recorder.scrubber.redact(recorder.fault?.message ?? complaint)}`,
    );
  } finally {
    await route.proxy.close();
    await janitor.close();
  }
}

/** Gives Terraform's errors. The plan fails even where the provider signs in, since its read is refused. */
async function planProbe(signIn: SignIn, janitor: Janitor, routeVariables: Environment): Promise<string> {
  const { cloud, session, provider } = signIn;
  const cwd = janitor.folder;
  writeFileSync(join(cwd, 'main.tf'), `${cloud.providerBlock ?? ''}\n${cloud.sweep.probe}\n`);
  const TF_CLI_CONFIG_FILE = await writeCliConfig(cwd, [provider]);
  const env = childEnvironment(signIn.env, cwd, { ...routeVariables, ...session.variables, TF_CLI_CONFIG_FILE });
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  const terraform = new Terraform({
    folder: () => cwd,
    spawn: (args) => spawnTerraform({ binary: signIn.terraform.path, args, cwd, env, signal, graceMs: 0, janitor }),
  });
  try {
    await terraform.init();
    await terraform.plan();
    return '';
  } catch (error) {
    if (signal.aborted) return 'It had not done so after two minutes.';
    if (!(error instanceof TerraformRejection)) throw error;
    return error.errors.map(({ text }) => text).join('\n');
  }
}
