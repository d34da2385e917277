// Keeps the config and the state of a destroy that did not finish, and says how to finish it by hand.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { messageOf } from '../model/errors.ts';
import { isEmbedded, sourceOfUpstream } from '../session/upstream.ts';
import { shellCommand, upstreamFlags } from '../text/shell.ts';
import type { RunSettings } from './settings.ts';
import type { Workspace } from './workspace.ts';

/** What Terraform and tfvcr make again when they need it. */
const NOT_KEPT = /^(\.terraform.*|mirror|terraform\.rc)$/;

export const sweepCommand = (upstream: string): string => shellCommand(['tfvcr', 'sweep', ...upstreamFlags(upstream)]);

function destroyCommand(folder: string, { upstream }: RunSettings): string {
  const terraform = shellCommand(['terraform', `-chdir=${folder}`]);
  const plain = `${terraform} init && ${terraform} destroy`;
  if (sourceOfUpstream(upstream) === 'cloud') return plain;
  // Terraform alone would send the deletes to the real cloud.
  const exec = ['tfvcr', 'exec', '--cassette', 'destroy', '--mode', 'live', ...upstreamFlags(upstream)];
  return shellCommand([...exec, '--', 'sh', '-c', plain]);
}

/** `name` is that of the folder in `.tfvcr/leaks/`. */
export function keepState(workspace: Workspace, name: string, settings: RunSettings, canSweep: boolean): string {
  const { root, upstream } = settings;
  if (isEmbedded(sourceOfUpstream(upstream)))
    return 'The embedded upstream ends with the test, so nothing real is left.';
  const sweep = canSweep ? `\nOr find what is left with: ${sweepCommand(upstream)}` : '';
  const kept = join('.tfvcr', 'leaks', name);
  try {
    // A state holds secrets.
    mkdirSync(join(root, kept), { recursive: true, mode: 0o700 });
    writeFileSync(join(root, '.tfvcr', '.gitignore'), '*\n');
    cpSync(workspace.home, join(root, kept), { recursive: true, filter: (path) => !NOT_KEPT.test(basename(path)) });
  } catch (error) {
    return `The state could not be kept (${messageOf(error)}). Delete what is left by hand.${sweep}`;
  }
  const folder = join(kept, relative(workspace.home, workspace.cwd));
  return `The state is kept in ${folder}. To finish: ${destroyCommand(folder, settings)}${sweep}`;
}
