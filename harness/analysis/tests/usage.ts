// What each test sets on the resources under review.

import { HclSyntaxError, parseHcl } from '../../hcl/parse.ts';
import { type Schema, splitResourceName } from '../../model/schema.ts';
import type { SourceNote, TestCase } from '../../model/test.ts';
import type { HclText, ReadTest } from './configs.ts';
import { fieldsSetBy } from './fields-set.ts';

export interface TestUsage {
  test: TestCase;
  /** By resource: the paths that the test sets, and in how many steps it configures the resource. */
  resources: Map<string, { fields: Set<string>; steps: number }>;
  unreadable: SourceNote[];
  /** The resources on which it may set more than could be read. */
  inDoubt: string[];
}

/** `schema` holds only the resources under review. */
export async function usageOf({ test, steps, unreadable, mayUse }: ReadTest, schema: Schema): Promise<TestUsage> {
  const usable = [...schema.keys()].filter((resource) => mayUse(splitResourceName(resource).type));
  const usage: TestUsage = { test, resources: new Map(), unreadable: [...unreadable], inDoubt: [] };
  // Tests often go back to an earlier config.
  const parsed = new Map<string, ReturnType<typeof fieldsSetBy>>();
  const read = async (config: HclText): Promise<ReturnType<typeof fieldsSetBy>> => {
    if (!usable.some((resource) => config.hcl.includes(splitResourceName(resource).type))) return [];
    try {
      return fieldsSetBy(await parseHcl(config.hcl), schema);
    } catch (error) {
      if (!(error instanceof HclSyntaxError)) throw error;
      const where = config.line === undefined ? '' : `line ${error.line} of the config: `;
      usage.unreadable.push({ file: config.file, line: config.line ?? error.line, message: where + error.message });
      return [];
    }
  };
  for (const step of steps) {
    for (const config of step) parsed.set(config.hcl, parsed.get(config.hcl) ?? (await read(config)));
    const set = step.flatMap(({ hcl }) => parsed.get(hcl) ?? []);
    for (const resource of new Set(set.map(([name]) => name))) {
      const before = usage.resources.get(resource);
      const paths = set.flatMap(([name, fields]) => (name === resource ? fields : []));
      usage.resources.set(resource, {
        fields: new Set([...(before?.fields ?? []), ...paths]),
        steps: (before?.steps ?? 0) + 1,
      });
    }
  }
  return { ...usage, inDoubt: usage.unreadable.length > 0 ? usable : [] };
}
