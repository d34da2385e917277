// This process, as the commands see it.
import type { Caller } from '../commands/caller.ts';
import { onSignal, withInterrupts } from './signals.ts';

export const currentCaller = (): Caller => ({ root: process.cwd(), env: { ...process.env }, withInterrupts, onSignal });
