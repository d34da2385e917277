// The commands with which a user finishes a destroy by hand, and the state that one of them needs.
import { cpSync, mkdirSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { cloudOfRequest } from '../clouds/clouds.ts';
import { messageOf } from '../model/errors.ts';
import type { Suspect } from '../session/suspects.ts';
import { isEmbedded, sourceOfUpstream } from '../session/upstream.ts';
import { makeWorkFolder, WORK_FOLDER } from '../text/paths.ts';
import { shellCommand, upstreamFlags } from '../text/shell.ts';
import type { RunSettings } from './settings.ts';
import type { Workspace } from './workspace.ts';

type Folders = Pick<Workspace, 'home' | 'cwd'>;

export interface LeakAdvice {
  toDelete(left: readonly Suspect[]): string[];
  /** Copies the state out of the temporary folder, and says how to destroy it. */
  keepState(): string;
}

/** What Terraform and tfvcr make again when they need it. */
const NOT_KEPT = /^(\.terraform.*|mirror|tfplan|terraform\.rc)$/;
/** The parameters that only say how an answer is to be written. */
const FORMAT_QUERY = /\?((alt=json|prettyPrint=\w+)&?)+$/;

const isInEmbedded = ({ upstream }: RunSettings): boolean => isEmbedded(sourceOfUpstream(upstream));

/** Undefined where none of them is in a cloud that tfvcr can sweep. */
export function deleteCommand(left: readonly Suspect[], settings: RunSettings): string | undefined {
  const urls = left.filter((it) => cloudOfRequest(it)?.sweep).map(({ url }) => url.replace(FORMAT_QUERY, ''));
  if (urls.length === 0) return undefined;
  const flags = [...upstreamFlags(settings.upstream), ...settings.programFlags];
  return shellCommand(['tfvcr', 'sweep', '--delete', ...flags, ...urls]);
}

/** Under `exec`, Terraform has the test's project, providers and upstream. */
function destroyCommand(folder: string, { upstream, programFlags }: RunSettings): string {
  const terraform = shellCommand(['terraform', `-chdir=${folder}`]);
  const exec = [
    'tfvcr',
    'exec',
    '--cassette',
    'destroy',
    '--mode',
    'live',
    ...upstreamFlags(upstream),
    ...programFlags,
  ];
  return shellCommand([...exec, '--', 'sh', '-c', `${terraform} init && ${terraform} destroy -auto-approve`]);
}

function keepState(workspace: Folders, name: string, settings: RunSettings): string {
  if (isInEmbedded(settings)) return 'The embedded upstream ends with the test, so nothing real is left.';
  const kept = join(WORK_FOLDER, 'leaks', name);
  const copy = join(settings.root, kept);
  try {
    makeWorkFolder(settings.root);
    // A state holds secrets.
    mkdirSync(copy, { recursive: true, mode: 0o700 });
    cpSync(workspace.home, copy, { recursive: true, filter: (path) => !NOT_KEPT.test(basename(path)) });
  } catch (error) {
    return `The state could not be kept (${messageOf(error)}). Delete what is left by hand.`;
  }
  const folder = join(kept, relative(workspace.home, workspace.cwd));
  return `The state is kept in ${folder}. To finish: ${destroyCommand(folder, settings)}`;
}

/** How to delete these, in this order. Empty where tfvcr cannot delete in their cloud. */
export function deleteAdvice(left: readonly Suspect[], settings: RunSettings): string[] {
  const command = isInEmbedded(settings) ? undefined : deleteCommand(left, settings);
  if (command === undefined) return [];
  const isOwn = left.every(({ isTestResource }) => isTestResource);
  return [`${isOwn ? 'To delete' : 'Unless it was there before the test, delete'} what is left: ${command}`];
}

/** `name` is that of the folder in `.tfvcr/leaks/`. */
export const leakAdvice = (workspace: Folders, name: string, settings: RunSettings): LeakAdvice => ({
  toDelete: (left) => deleteAdvice(left, settings),
  keepState: () => keepState(workspace, name, settings),
});
