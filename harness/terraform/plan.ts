// What a plan would do, from the lines of `plan -json` or from the whole of `show -json`.
import { resourceName } from '../model/schema.ts';
import type { PlannedAction } from '../model/test.ts';
import { parseExactJson } from '../text/exact-json.ts';
import { type Json, stringAt } from '../text/json.ts';
import { diagnosticsIn, eventsIn } from './errors.ts';
import type { Output } from './process.ts';

export const EXIT_CODE_OF_CHANGES = 2;

export interface PlanSummary {
  /** By Terraform's exit code, for which a move and an import are changes too. */
  hasChanges: boolean;
  hasWarnings: boolean;
  /** The resources that change, in Terraform's own words, such as `update` or `replace`. */
  changes: { address: string; action: string }[];
}

/** One resource or output. `after_unknown` and the `_sensitive` keys have the values' shape, with `true` as the mark. */
export interface PlanEntry {
  /** An output's is `output.NAME`. */
  address: string;
  isOutput: boolean;
  /** Of a resource: its name in a schema, such as `data.TYPE`. */
  schemaName?: string;
  action: PlannedAction;
  before?: Json;
  after?: Json;
  after_unknown?: Json;
  before_sensitive?: Json;
  after_sensitive?: Json;
  replace_paths?: (string | number)[][];
}

export interface WholePlan {
  /** Those that stay as they are too. */
  entries: PlanEntry[];
  /** A line for each `check` block that does not hold. */
  failedCheckBlocks: string[];
}

type ChangeJson = Omit<PlanEntry, 'address' | 'isOutput' | 'action'> & { actions: string[] };

interface PlanJson {
  resource_changes?: { address: string; mode: string; type: string; change: ChangeJson }[];
  output_changes?: Record<string, ChangeJson>;
  checks?: {
    address: { kind: string; to_display: string };
    status: string;
    instances?: { problems?: { message: string }[] }[];
  }[];
}

export function summarizePlan(output: Output): PlanSummary {
  const planned = eventsIn(output).filter((event) => stringAt(event, 'type') === 'planned_change');
  return {
    hasChanges: output.exitCode === EXIT_CODE_OF_CHANGES,
    hasWarnings: diagnosticsIn(output, 'warning').length > 0,
    changes: planned.map((event) => ({
      address: stringAt(event, 'change', 'resource', 'addr') ?? '',
      action: stringAt(event, 'change', 'action') ?? '',
    })),
  };
}

export const hasCheckFailed = (status: string): boolean => status === 'fail' || status === 'error';

export const describeCheckBlock = (address: string, messages: readonly string[]): string =>
  `${address}: ${messages.join('; ') || 'it could not be evaluated'}`;

const entryOf = (address: string, isOutput: boolean, { actions, ...values }: ChangeJson): PlanEntry => ({
  ...values,
  address,
  isOutput,
  action: actions.join('-then-') as PlannedAction,
});

export function parsePlan(json: string): WholePlan {
  const plan = parseExactJson(json) as PlanJson | undefined;
  if (plan === undefined) throw new Error('terraform show -json printed no JSON');
  const { resource_changes = [], output_changes = {}, checks = [] } = plan;
  const failed = checks.filter(({ address, status }) => address.kind === 'check' && hasCheckFailed(status));
  return {
    entries: [
      ...resource_changes.map(({ address, mode, type, change }) => ({
        ...entryOf(address, false, change),
        schemaName: resourceName(mode === 'data' ? mode : 'resource', type),
      })),
      ...Object.entries(output_changes).map(([name, change]) => entryOf(`output.${name}`, true, change)),
    ],
    failedCheckBlocks: failed.map(({ address, instances = [] }) => {
      const messages = instances.flatMap(({ problems = [] }) => problems.map(({ message }) => message));
      return describeCheckBlock(address.to_display, messages);
    }),
  };
}
