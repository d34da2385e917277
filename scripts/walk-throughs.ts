// Follows the README's example and the walk-throughs with the packed package, and fails where an exit code or the
// output differs from the page. walk-throughs/page.ts says how a page is read.
// Usage: npx jiti scripts/walk-throughs.ts [--only NAME]… [--verbose] [CHECKOUT]
// CHECKOUT is a clean checkout of google-beta, for the provider's page. It is edited, and then restored.
import { mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { inScratchFolder, ROOT } from './tfvcr.ts';
import { Difference, follow } from './walk-throughs/follow.ts';
import { stepsOf } from './walk-throughs/page.ts';
import { environmentOf, inCheckout, pack, startGitHub } from './walk-throughs/surroundings.ts';

const PAGES = [
  { name: 'readme', path: 'README.md', needsCheckout: false },
  { name: 'module', path: 'docs/walk-through-module.md', needsCheckout: false },
  { name: 'maintainer', path: 'docs/walk-through-maintainer.md', needsCheckout: false },
  { name: 'provider', path: 'docs/walk-through-provider.md', needsCheckout: true },
];

/** The pages name the tarball as /path/to/tfvcr-VERSION.tgz. */
const TARBALL_IN_PAGE = /\/path\/to\/(tfvcr-\S+\.tgz)/g;

const { values: flags, positionals } = parseArgs({
  options: { only: { type: 'string', multiple: true }, verbose: { type: 'boolean', default: false } },
  allowPositionals: true,
});
const [checkout] = positionals;

// An interrupt ends the running command, so that the checkout is still restored.
const interrupt = new AbortController();
process.once('SIGINT', () => interrupt.abort());
process.once('SIGTERM', () => interrupt.abort());

async function checkPage(path: string, folder: string, packageFolder: string, prefix: string): Promise<void> {
  const markdown = readFileSync(join(ROOT, path), 'utf8');
  const steps = stepsOf(markdown.replace(TARBALL_IN_PAGE, (_, name: string) => `'${join(packageFolder, name)}'`));
  const commands = steps.filter(({ kind }) => kind === 'command').length;
  if (commands === 0) throw new Error(`${path} has no commands.`);

  const started = Date.now();
  const end = new AbortController();
  const github = await startGitHub(end.signal);
  const signal = AbortSignal.any([end.signal, interrupt.signal]);
  try {
    await follow(steps, { folder, env: environmentOf(prefix, github), github, signal, verbose: flags.verbose });
    console.log(`PASS ${path} (${commands} commands, ${Math.round((Date.now() - started) / 1000)} s)`);
  } catch (error) {
    if (!(error instanceof Difference)) throw error;
    console.log(`FAIL ${path}:${error.line}: ${error.message}\n`);
    process.exitCode = 1;
  } finally {
    end.abort();
  }
}

const names = PAGES.map(({ name }) => name);
const chosen = flags.only ?? names;
if (!chosen.every((name) => names.includes(name))) throw new Error(`--only takes one of ${names.join(', ')}.`);

await inScratchFolder(async (scratch) => {
  await pack(scratch);
  for (const { name, path, needsCheckout } of PAGES.filter((page) => chosen.includes(page.name))) {
    if (interrupt.signal.aborted) break;
    const checkIn = (folder: string) => checkPage(path, folder, scratch, join(scratch, `${name}-global`));
    if (!needsCheckout) {
      // Without a node_modules here, npm would install into any folder above that has one.
      mkdirSync(join(scratch, name, 'node_modules'), { recursive: true });
      await checkIn(join(scratch, name));
    } else if (checkout === undefined) {
      console.log(`SKIP ${path} (give a checkout of terraform-provider-google-beta as the argument)`);
    } else {
      await inCheckout(resolve(checkout), checkIn);
    }
  }
});
