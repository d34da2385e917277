// What a build of a provider is made from, as a digest.
//
// Go says which files it would compile, so a commit has the same digest in every clone, and anything that would change
// the binary changes it: an uncommitted, untracked or ignored file, a replaced module, GOFLAGS, the version of Go.
//
// The base is built in the checkout too, under an overlay that shows Go the changed files as they were. Go's cache
// knows a package by its folder and flags, so the base, the head and the user's own `go test` share all they can.
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { filesAtBase } from '../../analysis/git/base-files.ts';
import type { Repository } from '../../analysis/git/repository.ts';
import { jsonAt, parseJson, stringAt } from '../../text/json.ts';

export interface Sources {
  digest: string;
  /** What makes `go build` compile these sources. */
  flags: string[];
}

/** Runs `go` in the provider's folder, and gives its output. */
export type AskGo = (...args: string[]) => Promise<string>;

/** By path from the provider's folder: the file that Go reads in its place, or '' where there is to be none. */
type Overlay = Map<string, string>;

/** Tests and cassettes are in no binary. */
export const mayBeCompiled = (path: string): boolean => !/(_test\.go|\.har)$/.test(path);

/** Stamping would call the base by the head's commit, and its `git status` writes to the index. */
const FLAGS = ['-buildvcs=false'];

/** These say where Go keeps and fetches things, and differ between machines that build the same binary. */
const IRRELEVANT_VARIABLE =
  /^GO(AUTH|BIN|CACHE|CACHEPROG|ENV|GCCFLAGS|MOD|MODCACHE|NOPROXY|NOSUMDB|PATH|PRIVATE|PROXY|ROOT|SUMDB|TELEMETRY|TELEMETRYDIR|TMPDIR|TOOLDIR|WORK)$/;

const FILE_KINDS = ['Go', 'Cgo', 'C', 'CXX', 'H', 'S', 'Syso', 'Embed'];
const FILE_NAMES = FILE_KINDS.map((kind) => `{{range .${kind}Files}}\t{{.}}{{end}}`).join('');
const PACKAGE_LINE = `{{if not .Standard}}{{.Dir}}\t{{.ImportPath}} {{with .Module}}{{.GoVersion}}{{end}}${FILE_NAMES}{{end}}`;

/** Of the work tree or, with `base`, of the commit that its change starts from. `scratch` must last as long as the flags. */
export async function readSources(askGo: AskGo, base: Repository | undefined, scratch: string): Promise<Sources> {
  if (!base) return { digest: await digestOf(askGo, FLAGS, new Map()), flags: FLAGS };
  const folder = mkdtempSync(join(scratch, 'base-'));
  const overlay = await writeBaseFiles(base, folder);
  const overlayFile = join(folder, 'overlay.json');
  writeFileSync(overlayFile, JSON.stringify({ Replace: Object.fromEntries(overlay) }));
  const flags = [...FLAGS, `-overlay=${overlayFile}`];
  return { digest: await digestOf(askGo, flags, overlay), flags };
}

async function writeBaseFiles(repository: Repository, folder: string): Promise<Overlay> {
  const overlay: Overlay = new Map();
  for (const [file, content] of await filesAtBase(repository, mayBeCompiled)) {
    const copy = join(folder, String(overlay.size));
    if (content) writeFileSync(copy, content);
    overlay.set(relative(repository.folder, file), content ? copy : '');
  }
  return overlay;
}

async function digestOf(askGo: AskGo, flags: readonly string[], overlay: Overlay): Promise<string> {
  const variables = parseJson(await askGo('env', '-json'));
  const moduleCache = `${stringAt(variables, 'GOMODCACHE')}${sep}`;
  const listing = await askGo('list', ...flags, '-deps', '-f', PACKAGE_LINE, '.');
  const packages = listing.split('\n').flatMap((line) => (line ? [line.split('\t')] : []));
  // Go lists the main package last.
  const [mainFolder = ''] = packages.at(-1) ?? [];

  const hash = createHash('sha256');
  function add(...values: unknown[]): void {
    hash.update(JSON.stringify(values));
  }
  function addFile(folder: string, name: string): void {
    const file = join(folder, name);
    const content = readFileSync(overlay.get(relative(mainFolder, file)) || file);
    add(name, content.length);
    hash.update(content);
  }
  for (const name of Object.keys(variables ?? {})) {
    if (!IRRELEVANT_VARIABLE.test(name)) add(name, jsonAt(variables, name));
  }
  for (const [folder = '', identity, ...names] of packages) {
    add(identity);
    // A folder in the module cache is named after its version, and never changes.
    if (folder.startsWith(moduleCache)) add(folder.slice(moduleCache.length));
    else for (const name of names) addFile(folder, name);
  }
  addFile(mainFolder, 'go.mod');
  return hash.digest('hex').slice(0, 32);
}
