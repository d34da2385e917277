// `tfvcr list`: shows the tests, and what a run would do with each.
import type { Command } from 'commander';
import { idOf } from '../model/test-id.ts';
import { addRecorderFlags, addSelectionFlags, type RunFlags, settingsFromFlags } from './run-flags.ts';

export function registerList(program: Command): void {
  const command = program.command('list').description('show the tests, their cassettes, and why any would be skipped');
  addRecorderFlags(addSelectionFlags(command)).action(list);
}

async function list(files: string[], flags: RunFlags): Promise<void> {
  const [{ selectTests, takeShard }, { consider, sourceOfCassette }, { printableLine }, given] = await Promise.all([
    import('./select-tests.ts'),
    import('../runner/selection.ts'),
    import('../render/plain-text.ts'),
    settingsFromFlags(flags),
  ]);
  const [tests, settings] = takeShard(await selectTests(files, flags.grep, given.root), given);
  const width = Math.max(...tests.map((test) => idOf(test).length));
  for (const test of tests) {
    const { cassette, skipReason, needs } = await consider(test, settings);
    const source = sourceOfCassette(cassette.file);
    const remark = skipReason ? `skipped: ${skipReason}` : needs.length > 0 ? `requires ${needs.join(', ')}` : '';
    const columns = [idOf(test).padEnd(width), (source ? `${source} cassette` : 'no cassette').padEnd(17), remark];
    console.log(printableLine(columns.join('  ').trimEnd()));
  }
}
