// The variables that name the parts of an account beside its project, such as GOOGLE_ORG. Go tests read them.
import type { Scrubber } from '../cassette/scrub/scrubber.ts';
import type { AccountVariable, Cloud } from '../model/cloud.ts';
import type { Environment } from '../model/environment.ts';
import type { CassetteSource } from '../model/result.ts';
import type { Account } from './accounts.ts';

export interface AccountVariables {
  /** What the test is given. */
  values: Record<string, string>;
  /** What its cassette holds in their place, and a replay is given. */
  placeholders: Record<string, string>;
}

export const NO_ACCOUNT_VARIABLES: AccountVariables = { values: {}, placeholders: {} };

const variablesOf = (clouds: readonly Cloud[]): AccountVariable[] =>
  clouds.flatMap(({ accountVariables = [] }) => accountVariables);

export const allPlaceholders = (clouds: readonly Cloud[]): Record<string, string> =>
  Object.fromEntries(variablesOf(clouds).map(({ name, placeholder }) => [name, placeholder]));

/** A cassette can set no other variable than these. */
export function recordedVariables(clouds: readonly Cloud[], recorded: Record<string, string> = {}): AccountVariables {
  const known = allPlaceholders(clouds);
  const values = Object.fromEntries(Object.entries(recorded).filter(([name]) => Object.hasOwn(known, name)));
  return { values, placeholders: values };
}

function valueIn(source: CassetteSource, { name, emulated, placeholder }: AccountVariable, env: Environment): string {
  if (source === 'emulator') return emulated;
  return env[name]?.trim() || (source === 'imported' ? placeholder : '');
}

/** Tells the scrubber of each. Two variables with one value get one placeholder. */
export function upstreamVariables(
  accounts: readonly Account[],
  source: CassetteSource,
  env: Environment,
  scrubber: Scrubber,
): AccountVariables {
  const values: Record<string, string> = {};
  const placeholders: Record<string, string> = {};
  const byValue = new Map(accounts.map(({ cloud, place }) => [place.project, cloud.placeholder.project]));
  for (const variable of variablesOf(accounts.map(({ cloud }) => cloud))) {
    const { name, followedBy = '' } = variable;
    const value = valueIn(source, variable, env);
    if (value === '') continue;
    const placeholder = byValue.get(value) ?? variable.placeholder;
    byValue.set(value, placeholder);
    values[name] = value;
    placeholders[name] = placeholder;
    scrubber.addIdentifier(value + followedBy, placeholder + followedBy);
  }
  return { values, placeholders };
}
