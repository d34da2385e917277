// Sets up a recorder for a replay or for an upstream, with the variables that its providers need.
import { randomInt } from 'node:crypto';
import type { Cassette } from '../cassette/cassette.ts';
import { Scrubber } from '../cassette/scrub/scrubber.ts';
import { compileRules, labelledStandIn } from '../cassette/scrub/secret-rules.ts';
import { CLOUDS } from '../clouds/clouds.ts';
import type { Cloud, Place } from '../model/cloud.ts';
import type { Config } from '../model/config.ts';
import type { Environment } from '../model/environment.ts';
import { restoreMetadata } from '../model/metadata.ts';
import { SAMPLE_CONTEXT } from '../model/test.ts';
import { REDACTED } from '../text/redacted.ts';
import { type Account, accountFor } from './accounts.ts';
import { forwardTo } from './forwarding.ts';
import { ProjectGuard } from './guard.ts';
import { Recorder } from './recorder.ts';
import { replayFrom } from './replaying.ts';
import type { Upstream } from './upstream.ts';

export interface Session {
  recorder: Recorder;
  /** For traffic that stays out of the cassette. A replay has none. */
  unrecorded?: Recorder;
  seed: string;
  place: Place;
  /** The first is the one that `place` belongs to. */
  accounts: Account[];
  /** Projects and credentials, for the providers. */
  variables: Environment;
}

export interface SessionOptions {
  clouds: readonly Cloud[];
  config: Config;
  user: Environment;
}

const NOWHERE: Place = { project: SAMPLE_CONTEXT.project, region: SAMPLE_CONTEXT.region, zone: SAMPLE_CONTEXT.zone };

export function createScrubber(
  config: Config,
  user: Environment,
  accounts: readonly Account[] = [],
  ownText = '',
): Scrubber {
  const rules = compileRules(
    CLOUDS.map(({ secrets }) => secrets),
    config.scrub,
  );
  const scrubber = new Scrubber(rules);
  scrubber.keepIdsIn(ownText);
  for (const rule of config.scrub ?? []) {
    const value = 'env' in rule && user[rule.env];
    if (value) scrubber.addSecret({ value, replacement: rule.replacement ?? labelledStandIn(rule.env, value) });
  }
  for (const name of config.credentials ?? []) scrubber.addSecret({ value: user[name] ?? '', replacement: REDACTED });
  for (const account of accounts) {
    for (const secret of account.user ? account.cloud.secrets.inEnvironment(user) : []) scrubber.addSecret(secret);
  }
  return scrubber;
}

function variablesFor(accounts: readonly Account[], config: Config, user?: Environment): Environment {
  const credentials = (config.credentials ?? []).map((name) => [name, user ? user[name] : REDACTED]);
  const ofClouds = accounts.map((account) => account.cloud.environment(account.place, account.user));
  return Object.assign(Object.fromEntries(credentials), ...ofClouds);
}

export function startReplay(cassette: Cassette, { clouds, config, user }: SessionOptions): Session {
  const { seed, place } = cassette.facts;
  const accounts = clouds.map((cloud, index) => ({ cloud, place: index === 0 ? place : cloud.placeholder }));
  const scrubber = createScrubber(config, user);
  const recorder = new Recorder(replayFrom(cassette, scrubber), scrubber);
  return { recorder, seed, place, accounts, variables: variablesFor(accounts, config) };
}

const newSeed = (): string =>
  Array.from({ length: 8 }, (_, index) => randomInt(index ? 0 : 10, 36).toString(36)).join('');

/** `ownText` gives the test's own text, with its names: a project that is spelt out there cannot become a placeholder. */
export function startUpstream(
  upstream: Upstream,
  {
    clouds,
    config,
    user,
    ownText,
    onWait,
  }: SessionOptions & { ownText?(seed: string): string; onWait(activity: string): void },
): Session {
  const isEmulated = upstream.source === 'emulator';
  const accounts = clouds.map((cloud) => accountFor(cloud, upstream.source, config, user));
  const seed = newSeed();
  const scrubber = createScrubber(config, user, accounts, ownText?.(seed));
  for (const { cloud, place } of accounts) scrubber.addIdentifier(place.project, cloud.placeholder.project);
  const guard = isEmulated ? undefined : new ProjectGuard(config, clouds);
  const forwarding = { upstream, send: upstream.open(), guard, scrubber, onWait };
  return {
    recorder: new Recorder(forwardTo(forwarding), scrubber),
    unrecorded: new Recorder(forwardTo(forwarding), scrubber),
    seed,
    place: accounts[0]?.place ?? NOWHERE,
    accounts,
    variables: {
      ...(upstream.source === 'cloud' && restoreMetadata(user)),
      ...variablesFor(accounts, config, isEmulated ? undefined : user),
    },
  };
}
