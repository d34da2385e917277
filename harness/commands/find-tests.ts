// Finds the files that hold tests, and the folders that are examples to test.
import { readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isTestFile } from '../hcl/modules/own-tests.ts';
import { isFolder, isModuleFolder, isTerraformFile } from '../hcl/modules/tree.ts';
import { UsageError } from '../model/errors.ts';
import { isInExamples } from '../model/test.ts';
import { isInside, pathFrom } from '../text/paths.ts';

export interface FoundTests {
  files: string[];
  examples: string[];
}

const isSuiteFile = (name: string): boolean => /\.suite\.m?[jt]s$/i.test(name);

function filesUnder(folder: string, isWanted: (path: string) => boolean): string[] {
  if (!isFolder(folder)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesUnder(path, isWanted);
      return isWanted(path) ? [path] : [];
    })
    .sort();
}

function testFilesIn(folder: string): string[] {
  const names = isFolder(folder) ? readdirSync(folder).filter(isTestFile) : [];
  return names.sort().map((name) => join(folder, name));
}

/** The test files in the project's folder, and those under its `tests/` and `modules/`. */
export const ownTestFiles = (root: string): string[] => [
  ...(isModuleFolder(root) ? [...testFilesIn(root), ...filesUnder(join(root, 'tests'), isTestFile)] : []),
  ...filesUnder(join(root, 'modules'), isTestFile),
];

function findAt(given: string, root: string, configured: readonly string[]): FoundTests {
  const path = resolve(root, given);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`${given}: no such file or folder`);
  const isExample = (folder: string): boolean => isInExamples(pathFrom(root, folder)) && isModuleFolder(folder);
  if (stats.isDirectory()) {
    // A provider's own test data may be a module with tests.
    const isOwnTestFile = (file: string): boolean => isTestFile(file) && !/(^|\/)testdata\//.test(pathFrom(path, file));
    const files = filesUnder(path, (file) => isSuiteFile(file) || file.endsWith('_test.go') || isOwnTestFile(file));
    const examples = configured.filter((folder) => isInside(folder, path));
    return { files, examples: files.length + examples.length === 0 && isExample(path) ? [path] : examples };
  }
  const folder = dirname(path);
  if (isTerraformFile(pathFrom(folder, path)) && (isExample(folder) || configured.includes(folder))) {
    return { files: [], examples: [folder] };
  }
  if (/\.(m?[jt]s|go)$/i.test(path) || isTestFile(path)) return { files: [path], examples: [] };
  throw new UsageError(`${given}: neither a suite nor a Go test file, a .tftest.hcl file or an example`);
}

/** `configured` are the folders that `examples` in the config names. */
export function findTests(paths: readonly string[], root: string, configured: readonly string[]): FoundTests {
  if (paths.length === 0) {
    return {
      files: [...filesUnder(join(root, 'suites'), isSuiteFile), ...ownTestFiles(root)],
      examples: [...configured],
    };
  }
  const found = paths.map((given) => findAt(given, root, configured));
  return {
    files: [...new Set(found.flatMap(({ files }) => files))],
    examples: [...new Set(found.flatMap(({ examples }) => examples))],
  };
}
