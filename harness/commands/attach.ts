// The settings of `tfvcr run --attach`.
import { UsageError } from '../model/errors.ts';
import { Debugged, debuggedIn } from '../runner/attach.ts';
import type { RunSettings } from '../runner/settings.ts';
import { DEBUGGING_LIMIT_SECONDS } from '../runner/time-limit.ts';

/** One process serves one test at a time, and a compiled test would serve a provider of its own. */
export function withDebugged(settings: RunSettings): RunSettings {
  if (settings.mode !== 'replay' && settings.upstream !== 'emulator') {
    throw new UsageError(
      '--attach works in replay, or with --upstream emulator: it hands no credentials to a provider.',
    );
  }
  if (settings.go === 'compiled')
    throw new UsageError('--attach does not go with --go compiled, where the test is the provider.');
  const processes = debuggedIn(settings.env);
  const binaries = Object.fromEntries(processes.map(({ name, binary }) => [name, binary]));
  return {
    ...settings,
    debugged: new Debugged(processes, settings.root),
    providers: { ...settings.providers, ...binaries },
    overrides: { ...settings.overrides, ...binaries },
    go: 'interpreted',
    concurrency: 1,
    addsLanes: false,
    bails: true,
    timeoutSeconds: settings.timeoutSeconds ?? DEBUGGING_LIMIT_SECONDS,
    repeatedFlags: [...settings.repeatedFlags, '--attach'],
  };
}
