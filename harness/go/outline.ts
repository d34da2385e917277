// The lenient reading of a Go test: its configs as far as they are known. It is for review, and is never run.
import type { SourceNote, TestCase } from '../model/test.ts';
import type { Position } from './code/syntax.ts';
import { guessOf, isText, type Note, PLACEHOLDER, Struct, Unknown, type Value } from './language/values.ts';
import type { TracedTest } from './trace.ts';

export interface OutlinedConfig {
  /** An unknown value stands in it as the word `tfvcr_unknown`. */
  hcl: string;
  /** Where the step is written. */
  file: string;
  line: number;
  /** The step does not apply this config: it expects an error, imports, queries, destroys, or only shows a change. */
  isUnapplied?: true;
}

export interface GoTestOutline extends Pick<TestCase, 'name' | 'service' | 'provider' | 'file'> {
  line: number;
  skip?: { when: 'always' | 'cassette'; reason: string };
  configs: OutlinedConfig[];
  /** Configs, or whole lines of them, that could not be read: the test may set more fields than `configs` show. */
  unreadable: SourceNote[];
}

export const locate = ({ file, start }: Position): { file: string; line: number } => ({
  file: file.path,
  line: file.lineAt(start),
});

export const sourceNote = ({ position, message }: Note): SourceNote => ({ ...locate(position), message });

/** An unknown that starts a line and is no attribute's name or list's element stands for blocks or attributes. */
const UNKNOWN_LINES = new RegExp(`^[ \\t]*(?:${PLACEHOLDER}[ \\t]*)+$`, 'gm');

function isUnapplied({ fields }: Struct): boolean {
  const onlyShowsChange = fields.get('PlanOnly') && fields.get('ExpectNonEmptyPlan');
  return (
    Boolean(onlyShowsChange) || ['ExpectError', 'ImportState', 'Query', 'Destroy'].some((name) => fields.get(name))
  );
}

export function outlineConfigs(test: TracedTest, position: Position): Pick<GoTestOutline, 'configs' | 'unreadable'> {
  const configs: OutlinedConfig[] = [];
  const unreadable: Note[] = test.testCase
    ? []
    : [test.doubts[0] ?? { position, message: 'it returns before its steps' }];
  const steps = test.testCase?.fields.get('Steps') ?? [];
  for (const step of Array.isArray(steps) ? steps : [steps]) {
    if (step instanceof Unknown && !isImportCall(step)) unreadable.push(step.note);
    if (!(step instanceof Struct)) continue;
    const at = step.position ?? position;
    const elsewhere = ['ConfigDirectory', 'ConfigFile'].find((name) => step.fields.get(name));
    if (elsewhere) unreadable.push({ position: at, message: `${elsewhere} is not supported` });
    const config: Value | undefined = step.fields.get('Config');
    if (!isText(config)) continue;
    const hcl = config instanceof Unknown ? config.guess.replace(UNKNOWN_LINES, '') : config;
    if (config instanceof Unknown && hcl !== guessOf(config)) unreadable.push(config.note);
    if (hcl.trim()) configs.push({ hcl, ...locate(at), ...(isUnapplied(step) && { isUnapplied: true }) });
  }
  return { configs, unreadable: unreadable.map(sourceNote) };
}

/** Such as azurerm's `data.ImportStep()`, where its package is not at hand. An import has no config to miss. */
const isImportCall = ({ call }: Unknown): boolean => /\bImport\w*$/.test(call?.optional('function')?.text ?? '');
