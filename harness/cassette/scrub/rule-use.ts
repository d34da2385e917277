// Warns of scrub rules that do nothing, since their author takes a secret to be safe.
import type { Config, ScrubRule } from '../../model/config.ts';
import type { Environment } from '../../model/environment.ts';
import type { Mode } from '../../model/result.ts';
import { SHORTEST_SECRET } from './known-secrets.ts';

function describe(rule: ScrubRule): string {
  if ('env' in rule) return `the scrub rule { env: ${JSON.stringify(rule.env)} }`;
  // A pattern may spell a secret out.
  return 'field' in rule ? `the scrub rule { field: ${JSON.stringify(rule.field)} }` : 'a scrub rule with a pattern';
}

function whyIdle(rule: ScrubRule, env: Environment, mode: Mode): string | undefined {
  if ('field' in rule)
    return /\*(?!\])|\.\.|\.$/.test(rule.field) ? 'a field is a key or a dotted path, with no wildcard' : undefined;
  if (!('env' in rule)) return undefined;
  const { length } = env[rule.env] ?? '';
  // Whoever only replays need not have the secret.
  if (length === 0) return mode === 'replay' ? undefined : 'that variable is not set';
  return length < SHORTEST_SECRET ? `its value is shorter than ${SHORTEST_SECRET} characters` : undefined;
}

/** What can be told before any request. */
export const warningsOnRules = ({ scrub = [] }: Config, env: Environment, mode: Mode): string[] =>
  scrub.flatMap((rule) => {
    const cause = whyIdle(rule, env, mode);
    return cause ? `${describe(rule)} can do nothing: ${cause}.` : [];
  });

/** Which rules have matched in the recordings of one run. */
export class RuleUse {
  readonly #rules: readonly ScrubRule[];
  #used: Set<ScrubRule> | undefined;

  constructor({ scrub = [] }: Config) {
    this.#rules = scrub;
  }

  note(used: Iterable<ScrubRule>): void {
    this.#used = new Set([...(this.#used ?? []), ...used]);
  }

  /** None where nothing was recorded. */
  warnings(): string[] {
    const idle = [...this.#rules.entries()].filter(([, rule]) => !('env' in rule) && this.#used?.has(rule) === false);
    return idle.map(
      ([index, rule]) => `${describe(rule)}, number ${index + 1} in the config, matched nothing in these recordings.`,
    );
  }
}
