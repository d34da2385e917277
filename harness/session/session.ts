// Sets up a recorder for a replay or for an upstream, with the variables that its providers need.
import { randomInt } from 'node:crypto';
import type { Cassette, CassetteFacts } from '../cassette/cassette.ts';
import type { Verifying } from '../cassette/match/matcher.ts';
import { stepsThatDelete } from '../cassette/replacements.ts';
import { Scrubber, type ScrubberOptions } from '../cassette/scrub/scrubber.ts';
import { compileRules, labelledStandIn } from '../cassette/scrub/secret-rules.ts';
import { CLOUDS, SECRET_RULES } from '../clouds/clouds.ts';
import { configuredRules } from '../clouds/configured.ts';
import type { Cloud, Place } from '../model/cloud.ts';
import type { Config } from '../model/config.ts';
import type { Environment } from '../model/environment.ts';
import { restoreMetadata } from '../model/metadata.ts';
import type { GoWay, Replacement } from '../model/result.ts';
import { SAMPLE_CONTEXT } from '../model/test.ts';
import type { TestId } from '../model/test-id.ts';
import { REDACTED } from '../text/redacted.ts';
import {
  type AccountVariables,
  NO_ACCOUNT_VARIABLES,
  recordedVariables,
  upstreamVariables,
} from './account-variables.ts';
import { type Account, accountFor, configForGuard } from './accounts.ts';
import { answering, type Clusters, forwardTo } from './forwarding.ts';
import { ProjectGuard } from './guard.ts';
import { Journal } from './journal.ts';
import { withRetries } from './own-requests.ts';
import { Recorder } from './recorder.ts';
import { replayFrom } from './replaying.ts';
import { tokenTrafficOf } from './token-traffic.ts';
import { type GoCode, isEmbedded, type Line, type Upstream } from './upstream.ts';

export interface Session {
  recorder: Recorder;
  journal: Journal;
  /** For traffic that stays out of the cassette, such as a fixture's. Absent in a replay, which makes no resources. */
  unrecorded?: Recorder;
  /** Imported traffic was recorded with the fixture in place, and has no answers for making it. */
  hasFixture?: boolean;
  /** What a replay must repeat, such as the values of `random` resources. Absent in a run against an upstream. */
  recorded?: CassetteFacts;
  /** Whether a cassette is read or written, so that no request may go past tfvcr. */
  usesCassette: boolean;
  /** What the test's random names are made from. */
  seed: string;
  place: Place;
  /** One for each cloud of the test. `place` is that of the first. */
  accounts: Account[];
  /** Projects and credentials, for the providers. */
  variables: Environment;
  /** For a compiled Go test. */
  accountVariables: AccountVariables;
  /** Whether requests leave this process, so that what they make stays after the test. */
  isReal: boolean;
  goCode: GoCode;
  changesBeside?: Line['changesBeside'];
  /** In a verifying replay: the steps whose plans the body is to read, and the list for what those replace. */
  replacements?: { steps: ReadonlySet<number>; found: Replacement[] };
}

export interface SessionInputs {
  id: TestId;
  clouds: readonly Cloud[];
  config: Config;
  env: Environment;
}

/** For a test whose providers belong to no cloud that tfvcr has rules for. */
export const SAMPLE_PLACE: Place = {
  project: SAMPLE_CONTEXT.project,
  region: SAMPLE_CONTEXT.region,
  zone: SAMPLE_CONTEXT.zone,
};

export function createScrubber(
  config: Config,
  env: Environment,
  accounts: readonly Account[] = [],
  { ownText = '', ...options }: ScrubberOptions & { ownText?: string } = {},
): Scrubber {
  const rules = compileRules(SECRET_RULES, config.scrub);
  const scrubber = new Scrubber(rules, options);
  scrubber.keepIdsIn(ownText);
  for (const rule of config.scrub ?? []) {
    const value = 'env' in rule && env[rule.env];
    if (value) scrubber.addSecret({ value, replacement: rule.replacement ?? labelledStandIn(rule.env, value) });
  }
  for (const name of config.credentials ?? []) scrubber.addSecret({ value: env[name] ?? '', replacement: REDACTED });
  for (const account of accounts) {
    for (const secret of account.env ? account.cloud.secrets.inEnvironment(env) : []) scrubber.addSecret(secret);
  }
  return scrubber;
}

function variablesFor(accounts: readonly Account[], config: Config, env?: Environment): Environment {
  const credentials = (config.credentials ?? []).map((name) => [name, env ? env[name] : REDACTED]);
  const ofClouds = accounts.map((account) => account.cloud.environment(account.place, account.env));
  return Object.assign(Object.fromEntries(credentials), ...ofClouds);
}

const newGoCode = (): GoCode => ({ isSettingUp: false, requests: new Set() });

export function startReplay(
  cassette: Cassette,
  { id, clouds, config, env }: SessionInputs,
  verifying?: Verifying,
): Session {
  const { seed, place } = cassette.facts;
  const accounts = clouds.map((cloud, index) => ({ cloud, place: index === 0 ? place : cloud.placeholder }));
  const scrubber = createScrubber(config, env, [], { salt: id.name, recorded: cassette.facts });
  const rulesOf = configuredRules(config);
  const recorder = new Recorder(replayFrom(cassette, scrubber, rulesOf, verifying), scrubber, rulesOf);
  return {
    recorder,
    journal: new Journal(),
    recorded: cassette.facts,
    usesCassette: true,
    seed,
    place,
    accounts,
    variables: variablesFor(accounts, config),
    accountVariables: recordedVariables(clouds, cassette.facts.variables),
    isReal: false,
    goCode: newGoCode(),
    replacements: verifying && { steps: stepsThatDelete(cassette), found: [] },
  };
}

const SEED_LENGTH = 8;

/** Lower-case letters and digits, starting with a letter. */
function newSeed(): string {
  const letter = randomInt(10, 36);
  const rest = Array.from({ length: SEED_LENGTH - 1 }, () => randomInt(36));
  return [letter, ...rest].map((digit) => digit.toString(36)).join('');
}

export interface UpstreamInputs extends SessionInputs {
  /** The test's own text, with the names of a seed. A project that is spelt out there cannot become a placeholder. */
  ownText?(seed: string): string;
  /** Of a Go test. */
  way?: GoWay;
  /** Is told what a slow operation is waiting for. */
  onWait?(activity: string): void;
}

export function startUpstream(upstream: Upstream, inputs: UpstreamInputs, usesCassette = false): Session {
  const { clouds, config, env, ownText, onWait = () => {} } = inputs;
  const accounts = clouds.map((cloud) => accountFor(cloud, upstream.source, config, env));
  const seed = newSeed();
  const scrubber = createScrubber(config, env, accounts, { salt: inputs.id.name, ownText: ownText?.(seed) });
  for (const { cloud, place } of accounts) scrubber.addIdentifier(place.project, cloud.placeholder.project);
  const accountVariables =
    inputs.way === 'compiled' ? upstreamVariables(accounts, upstream.source, env, scrubber) : NO_ACCOUNT_VARIABLES;
  const goCode = newGoCode();
  const line = upstream.open(inputs.id, inputs.way && goCode);
  const clusters: Clusters = new Map();
  const ask = answering(line, clusters);
  const guardConfig = configForGuard(config, upstream.source, CLOUDS);
  const guard =
    upstream.source === 'imported' ? undefined : new ProjectGuard(guardConfig, clouds, withRetries(ask), clusters);
  const tokenCloudOf = tokenTrafficOf(accounts);
  const newRecorder = (): Recorder =>
    new Recorder(
      forwardTo({ upstream, ask, guard, scrubber, onWait }),
      scrubber,
      configuredRules(config),
      tokenCloudOf,
    );
  return {
    recorder: newRecorder(),
    unrecorded: newRecorder(),
    journal: new Journal(),
    hasFixture: upstream.source === 'imported',
    usesCassette,
    seed,
    place: accounts[0]?.place ?? SAMPLE_PLACE,
    accounts,
    accountVariables,
    isReal: !isEmbedded(upstream.source),
    goCode,
    changesBeside: line.changesBeside,
    variables: {
      ...(upstream.source === 'cloud' && restoreMetadata(env)),
      ...variablesFor(accounts, config, isEmbedded(upstream.source) ? undefined : env),
    },
  };
}
