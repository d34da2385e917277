// The upgrade test: applies the base's own configs on the emulator, and plans them with the change's modules.
import type { ModuleChange } from '../../analysis/modules/change.ts';
import { breakingChangeOf } from '../../analysis/modules/losses.ts';
import type { OwnModule } from '../../analysis/modules/modules.ts';
import type { ReadUse } from '../../analysis/modules/reach.ts';
import {
  fewestCovering,
  modulesCalledBy,
  useOfBareModule,
  variablesLackedBy,
} from '../../analysis/modules/upgrade-configs.ts';
import { UsageError } from '../../model/errors.ts';
import { type BreakingChange, type Findings, NO_FINDINGS, resourceOfModule } from '../../model/findings.ts';
import type { RunListener, TestResult } from '../../model/result.ts';
import type { LoadedStep, Loss, TestCase } from '../../model/test.ts';
import { printableLine } from '../../render/plain-text.ts';
import { runTests } from '../../runner/schedule.ts';
import type { RunSettings } from '../../runner/settings.ts';
import { counted } from '../../text/markdown.ts';
import type { Caller } from '../caller.ts';

/** Terraform's words where the new module refuses what the old one took, or would have to destroy what it protects. */
const REFUSAL = /Invalid value for (input )?variable|Instance cannot be destroyed|precondition failed/;
/** Terraform's words for a config that is wrong in any cloud. */
const INVALID =
  /Error: (Unsupported |Reference to undeclared|Invalid |Missing required|Duplicate |Cycle|Unclosed |Argument or block|Error in function call|Call to unknown|Incorrect |Inconsistent conditional|Insufficient |Too many |Conflicting )/;
const LONGEST_CAUSE = 300;
/** Two configs that set the same variables may still make other resources. So up to this many are all tried. */
const USUAL_TRIALS = 12;

interface Trial {
  use: ReadUse;
  /** What a plan would destroy straight after the apply, which is no fault of the change. */
  ofBase?: Loss[];
  ofChange?: Loss[];
  /** Why the change has no plan. */
  failure?: string;
  /** The files show already what the change breaks in its modules, such as a variable that is gone. */
  isExplained?: boolean;
}

function testOf(trial: Trial, number: number, { base, head }: ModuleChange): TestCase {
  const { use } = trial;
  const pairs = [...base.modules.values()].flatMap((old) => {
    const current = head.modules.get(old.path);
    return current ? [[old.folder, current] as const] : [];
  });
  const substitutes = Object.fromEntries(pairs.map(([old, { folder }]) => [old, folder]));

  function upgraded(step: LoadedStep): LoadedStep {
    const root = new Map(pairs).get(step.directory ?? '');
    // A variable that is gone is a finding of its own, and need not hide what else the change does.
    const kept = Object.entries(step.variables ?? {}).filter(([name]) => root?.fields.has(`var.${name}`) ?? true);
    return { ...step, directory: root?.folder ?? step.directory, variables: Object.fromEntries(kept), substitutes };
  }
  return {
    name: String(number),
    service: 'upgrade',
    provider: use.test?.provider ?? '',
    file: use.file,
    requires: [],
    fixture: use.test?.fixture,
    steps(context) {
      const step = use.step(context);
      return [
        ...(use.setUps?.(context) ?? []),
        { ...step, onLosses: (ofBase) => Object.assign(trial, { ofBase }) },
        { ...upgraded(step), planOnly: true, onLosses: (ofChange) => Object.assign(trial, { ofChange }) },
      ];
    },
  };
}

/** In one line, and with no path of this machine. */
function causeIn(message: string, { base, head }: ModuleChange): string {
  const shown = message.replaceAll(`${base.folder}/`, '').replaceAll(`${head.folder}/`, '');
  const line = shown.replace(/^step \d+ of \d+: /, '').replace(/\s+/g, ' ');
  return line.length > LONGEST_CAUSE ? `${line.slice(0, LONGEST_CAUSE)}…` : line;
}

async function runTrials(trials: Trial[], change: ModuleChange, settings: RunSettings, caller: Caller): Promise<void> {
  function testEnded({ name, failure, reason }: TestResult): void {
    const trial = trials[Number(name)];
    if (trial === undefined) return;
    if (!trial.ofChange) trial.failure = causeIn(failure?.message ?? reason ?? '', change);
    console.error(printableLine(`Upgrade test of ${trial.use.label}: ${trial.ofChange ? 'planned' : 'no plan'}`));
  }
  const listener: RunListener = { runStarted() {}, testProgressed() {}, testEnded, runEnded() {} };
  const tests = trials.map((trial, number) => testOf(trial, number, change));
  const live = {
    ...settings,
    mode: 'live',
    upstream: 'emulator',
    shard: undefined,
    keepsFilesOf: 'none',
    modules: change.base.sources,
  } as const;
  const wasInterrupted = await caller.withInterrupts(async (interruption) => {
    await runTests(tests, live, listener, interruption).catch((error: unknown) => {
      // The rest of the report needs no Terraform, and so must not end with a program that cannot be had.
      if (!(error instanceof UsageError)) throw error;
      for (const trial of trials) trial.failure = causeIn(error.message, change);
    });
    return interruption.signal.aborted;
  });
  if (wasInterrupted) throw new UsageError('the upgrade test was interrupted, so there is no report.');
}

const isRefused = ({ ofBase, failure = '', isExplained }: Trial): boolean =>
  ofBase !== undefined && (REFUSAL.test(failure) || (INVALID.test(failure) && !isExplained));

const isJudged = (trial: Trial): boolean => trial.ofChange !== undefined || isRefused(trial);

function findingsOf(trial: Trial, modules: readonly OwnModule[]): BreakingChange[] {
  const { use, ofBase = [], ofChange = [], failure } = trial;
  const called = modulesCalledBy(use, modules);
  if (isRefused(trial)) {
    const message = `${use.label} works with the base, and cannot be planned with the change: ${failure}`;
    return [{ resource: resourceOfModule(called[0]?.path ?? '.'), rule: 'upgrade-refused', message }];
  }
  const isOld = ({ address, forcedBy }: Loss): boolean =>
    ofBase.some((old) => old.address === address && forcedBy.every((it) => old.forcedBy.includes(it)));
  return ofChange.filter((loss) => !isOld(loss)).map((loss) => breakingChangeOf(loss, use, called));
}

/** `known` are the breaking changes that the files show. */
export async function testUpgrade(
  change: ModuleChange,
  known: readonly BreakingChange[],
  settings: RunSettings,
  caller: Caller,
): Promise<Findings> {
  const { base, head, rewritten } = change;
  const modules = rewritten.flatMap((path) => (head.modules.has(path) && base.modules.get(path)) || []);
  const trials: Trial[] = [];
  const leftOut: ReadUse[] = [];
  const isExplained = (use: ReadUse): boolean =>
    modulesCalledBy(use, modules).some(({ path }) => known.some(({ resource }) => resource === resourceOfModule(path)));
  const judged = (): ReadUse[] => trials.filter(isJudged).map(({ use }) => use);
  const isOpen = (module: OwnModule): boolean => !judged().some(({ reach }) => reach.has(module.folder));

  /** Where a config cannot be judged, the next round tries others that reach the same. */
  async function tryAmong(uses: readonly ReadUse[]): Promise<Trial[]> {
    const lacking: Trial[] = [];
    let candidates: ReadUse[] = [];
    for (const use of uses.filter((it) => modulesCalledBy(it, modules).length > 0)) {
      const names = await variablesLackedBy(use, settings.env);
      if (names.length === 0) candidates.push(use);
      else lacking.push({ use, failure: `nothing gives it ${names.join(', ')}` });
    }
    for (;;) {
      const covering = fewestCovering(candidates, judged(), modules);
      const others = candidates.filter((use) => !covering.includes(use));
      const round = [...covering, ...others.slice(0, Math.max(0, USUAL_TRIALS - trials.length - covering.length))];
      if (round.length === 0) {
        leftOut.push(...others);
        return lacking;
      }
      const fresh = round.map((use) => ({ use, isExplained: isExplained(use) }));
      await runTrials(fresh, change, settings, caller);
      trials.push(...fresh);
      candidates = candidates.filter((use) => !round.includes(use));
    }
  }
  await tryAmong(base.uses);
  const bare = await Promise.all(modules.filter(isOpen).map((module) => useOfBareModule(module, base)));
  trials.push(...(await tryAmong(bare.flat())));

  const found = trials.flatMap((trial) => findingsOf(trial, modules));
  const distinct = new Map(found.toReversed().map((it) => [`${it.resource} ${it.field} ${it.rule}`, it]));
  const upgradeTests = trials.map((trial) => ({
    config: trial.use.label,
    modules: modulesCalledBy(trial.use, modules).map(({ path }) => path),
    whyNotJudged: isJudged(trial) ? undefined : `${trial.ofBase ? 'with the change' : 'at the base'}, ${trial.failure}`,
  }));
  const untried = `The upgrade test left out ${counted(leftOut.length, 'config')} whose variables others set too.`;
  const notChecked = leftOut.length > 0 ? [untried] : [];
  return { ...NO_FINDINGS, breakingChanges: [...distinct.values()].toReversed(), upgradeTests, notChecked };
}
