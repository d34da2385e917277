// Runs test/go/testdata/verdicts_test.go with real Go and terraform-plugin-testing, and holds each verdict to its test's name.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { createPrograms } from '../harness/terraform/install/programs.ts';
import { inScratchFolder, ROOT } from './tfvcr.ts';

const FRAMEWORK = 'github.com/hashicorp/terraform-plugin-testing@v1.15.0';

const terraform = await createPrograms({ env: process.env, root: ROOT, progress: console.error }).terraform();

const output = await inScratchFolder(async (cwd) => {
  copyFileSync(join(ROOT, 'test/go/testdata/verdicts_test.go'), join(cwd, 'verdicts_test.go'));
  const go = execa({
    cwd,
    env: { TF_ACC_TERRAFORM_PATH: terraform.path, CHECKPOINT_DISABLE: '1', GOFLAGS: '-mod=mod' },
  });
  await go('go', ['mod', 'init', 'example.com/verdicts']);
  await go('go', ['get', FRAMEWORK]);
  await go('go', ['test', '-c', '-o', 'verdicts.test']);
  const { stdout } = await go({ reject: false })('./verdicts.test', ['-test.v']);
  return stdout;
});

const started = output.match(/^=== RUN/gm) ?? [];
const verdicts = [...output.matchAll(/^--- (\w+): (\w+)/gm)];
const wrong = verdicts.filter(([, verdict, name]) => verdict !== (name?.includes('Fails') ? 'FAIL' : 'PASS'));
for (const [line] of wrong) console.error(`Go does not agree with the name: ${line}`);
console.log(
  `${verdicts.length - wrong.length} of ${started.length} tests have in Go the verdict that their name gives`,
);
if (wrong.length > 0 || verdicts.length === 0 || verdicts.length < started.length) process.exitCode = 1;
