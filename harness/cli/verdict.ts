// The flag that says what blocks, and the exit code of a verdict.
import { InvalidArgumentError, Option } from 'commander';
import type { FindingKind } from '../verdict/fail-on.ts';
import type { Verdict } from '../verdict/verdict.ts';

export function failOnOption(kinds: FindingKind[], byDefault: FindingKind[]): Option {
  const choices = `all, none, or any of ${kinds.join(', ')}`;
  function kindsNamedBy(given: string): FindingKind[] {
    const word = given.trim().toLowerCase();
    if (word === 'all') return kinds;
    if (word === 'none') return [];
    const kind = kinds.find((candidate) => candidate === word);
    if (!kind) throw new InvalidArgumentError(`Choose ${choices}.`);
    return [kind];
  }
  // The first use of the flag replaces the default, and a later one adds to it.
  const parse = (list: string, earlier: FindingKind[]): FindingKind[] => [
    ...(earlier === byDefault ? [] : earlier),
    ...list.split(',').flatMap(kindsNamedBy),
  ];
  return new Option('--fail-on <kinds>', `what makes the exit code 1: ${choices}`)
    .argParser(parse)
    .default(byDefault, byDefault.join(',') || 'none');
}

export function exitBy({ state }: Verdict): void {
  if (state === 'failure') process.exitCode = 1;
}
