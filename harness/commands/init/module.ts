// The config and the workflow for a module's repository, from what is in it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ownSources, terraformFoldersUnder } from '../../hcl/modules/folders.ts';
import { variablesToGive } from '../../hcl/modules/own-tests.ts';
import { isFolder } from '../../hcl/modules/tree.ts';
import { counted } from '../../text/markdown.ts';
import { isInside, lineageOf, pathFrom } from '../../text/paths.ts';
import { ownTestFiles } from '../find-tests.ts';

const ANY_ACTION = 'OWNER/tfvcr@REF';

interface Example {
  path: string;
  /** The variables that it needs from the config. */
  lacks: string[];
}

export interface ModuleSetUp {
  /** By path. */
  files: Record<string, string>;
  /** What was found, and what to do next. */
  advice: string[];
}

/** A folder inside an example is one of its modules. */
async function examplesIn(root: string): Promise<Example[]> {
  const tops = ['examples', 'example'].map((name) => join(root, name)).filter(isFolder);
  const folders = tops.flatMap(terraformFoldersUnder);
  const outermost = folders.filter((folder) => !folders.some((other) => other !== folder && isInside(folder, other)));
  return Promise.all(
    outermost.map(async (folder) => ({ path: pathFrom(root, folder), lacks: await variablesToGive(folder) })),
  );
}

function entryOf({ path, lacks }: Example): string {
  const variables = lacks.map((name) => `${JSON.stringify(name)}: ""`).join(', ');
  return lacks.length === 0 ? `${JSON.stringify(path)}: {},` : `// ${JSON.stringify(path)}: { ${variables} },`;
}

const block = (lines: readonly string[]): string =>
  lines.length === 0 ? '{}' : `{\n${lines.map((line) => `    ${line}\n`).join('')}  }`;

const configOf = (sources: readonly string[], examples: readonly Example[]): string => `export default {
  // The folder to use for a registry or git source, so that examples test this checkout and not a release.
  modules: ${block(sources.map((source) => `${JSON.stringify(source)}: ".",`))},
  // Each of these folders is a test, with these variables. tfvcr gives project, project_id, region and zone.
  examples: ${block(examples.map(entryOf))},
  // The projects in which \`--mode record\` and \`--mode live\` may make and destroy real resources.
  allowedProjects: [],
};
`;

const workflowOf = (action: string, folder: string): string => `name: tfvcr
on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read
  pull-requests: write
  statuses: write

jobs:
  presubmit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          # The checkout is a merge commit, whose first parent is the base.
          fetch-depth: 2
          persist-credentials: false
      - uses: ${action}
        with:
          args: --base HEAD^1
          working-directory: ${JSON.stringify(folder || '.')}
          # A fork's token cannot write, so its report is only in the job's summary.
          token: \${{ github.event.pull_request.head.repo.full_name == github.repository && github.token || '' }}
`;

export async function setUpOfModule(root: string, action = ANY_ACTION): Promise<ModuleSetUp> {
  const examples = await examplesIn(root);
  const lacking = examples.filter(({ lacks }) => lacks.length > 0).length;
  const testFiles = ownTestFiles(root).length;
  const top = lineageOf(root).find((folder) => existsSync(join(folder, '.git'))) ?? root;
  const workflow = pathFrom(root, join(top, '.github/workflows/tfvcr.yml'));
  const hasTests = testFiles + examples.length > lacking;
  const advice = [
    `Found ${counted(testFiles, '.tftest.hcl file')} and ${counted(examples.length, 'example')}.`,
    lacking > 0 && `The config lacks variables for ${counted(lacking, 'example')}: fill them in, and take away the //.`,
    action === ANY_ACTION && `In ${workflow}, put tfvcr's repository and commit in place of ${ANY_ACTION}.`,
    hasTests
      ? 'Next: tfvcr run --mode record --upstream emulator, and commit cassettes/.'
      : 'Next: tfvcr report --repo . --base HEAD, which reviews a change with no test.',
  ];
  return {
    files: {
      'tfvcr.config.ts': configOf(Object.keys(await ownSources(root)), examples),
      [workflow]: workflowOf(action, pathFrom(top, root)),
    },
    advice: advice.filter((line) => line !== false),
  };
}
