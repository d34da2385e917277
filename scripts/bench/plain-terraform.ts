// The baselines: a test's steps as plain terraform commands against the emulator, with no check but the exit code.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { google } from '../../harness/clouds/google/google.ts';
import { createEmulator } from '../../harness/emulator/emulator.ts';
import { isImportStep, SAMPLE_CONTEXT, type TestCase } from '../../harness/model/test.ts';
import { openRoute } from '../../harness/session/route.ts';
import { childEnvironment } from '../../harness/terraform/environment.ts';
import { createPrograms } from '../../harness/terraform/install/programs.ts';
import { PLATFORM } from '../../harness/terraform/install/release.ts';
import { entriesByAddress, readState } from '../../harness/terraform/state.ts';
import { inScratchFolder, ROOT } from '../tfvcr.ts';

const programs = createPrograms({ env: process.env, root: ROOT, progress: console.error });

type Terraform = (...args: string[]) => Promise<unknown>;

/** The fewest commands that do what the steps ask. */
async function runSteps(test: TestCase, cwd: string, terraform: Terraform, init: string[] | undefined): Promise<void> {
  for (const [index, step] of test.steps(SAMPLE_CONTEXT).entries()) {
    if (isImportStep(step)) {
      const id = entriesByAddress(readState(join(cwd, 'terraform.tfstate'))).get(step.import)?.attributes.id;
      await terraform('import', `-state=import-${index}.tfstate`, step.import, String(id));
      continue;
    }
    writeFileSync(join(cwd, 'main.tf'), step.config ?? '');
    if (index === 0 && init) await terraform(...init);
    if (step.expectActions) await terraform('plan', '-out=plan');
    await terraform('apply', step.expectActions ? 'plan' : '-auto-approve');
    await terraform('plan', '-detailed-exitcode', '-refresh=false');
    await terraform('plan', '-detailed-exitcode');
  }
  await terraform('destroy', '-auto-approve', '-refresh=false');
}

async function attachDebugProvider(path: string, env: Record<string, string>): Promise<() => Promise<unknown>> {
  const provider = execa(path, ['-debug'], { env, extendEnv: false, stderr: 'ignore', buffer: false, reject: false });
  while (env.TF_REATTACH_PROVIDERS === undefined) {
    const attachment = /TF_REATTACH_PROVIDERS='(.*)'/.exec(String(await once(provider.stdout, 'data')))?.[1];
    if (attachment) env.TF_REATTACH_PROVIDERS = attachment;
  }
  return () => {
    provider.kill('SIGKILL');
    return provider;
  };
}

/** `isAttached` keeps one provider running for all tests, which also spares them `init`. */
export const runPlainly = (tests: readonly TestCase[], isAttached: boolean): Promise<void> =>
  inScratchFolder(async (folder) => {
    const [binary, provider] = await Promise.all([programs.terraform(), programs.provider('google')]);
    const unpacked = join(folder, 'mirror', provider.sourceAddress, provider.version, PLATFORM);
    mkdirSync(unpacked, { recursive: true });
    symlinkSync(provider.path, join(unpacked, basename(provider.path)));
    const route = await openRoute('endpoints', folder);
    const variables = { ...google.environment(google.placeholder), ...route.variablesFor([google], 'google') };
    const env = childEnvironment(process.env, folder, variables);
    const detach = isAttached ? await attachDebugProvider(provider.path, env) : undefined;
    try {
      for (const test of tests) {
        route.proxy.attach({ handle: createEmulator(), onError: console.error, tunnel: async () => undefined });
        const cwd = mkdtempSync(join(folder, 'test-'));
        const terraform: Terraform = (...args) => execa(binary.path, args, { cwd, env, extendEnv: false });
        await runSteps(
          test,
          cwd,
          terraform,
          isAttached ? undefined : ['init', `-plugin-dir=${join(folder, 'mirror')}`],
        );
      }
    } finally {
      await Promise.all([detach?.(), route.proxy.close()]);
    }
  });
