// Small Go provider repositories, written for a test.
import { join } from 'node:path';
import { openGoReader } from '../../dist/go/read-tests.js';
import { makeFolder } from './cli.js';

export const MODULE = 'example.com/terraform-provider-google';
export const TEST_FILE = 'services/widget/widget_test.go';

const IMPORTS = [
  ...['bytes', 'encoding/json', 'fmt', 'os', 'regexp', 'strconv', 'strings', 'testing', 'time'],
  'github.com/hashicorp/terraform-plugin-testing/helper/resource',
  'github.com/hashicorp/terraform-plugin-testing/plancheck',
  `${MODULE}/acctest`,
  `${MODULE}/envvar`,
];

/** A test file whose header takes two lines. `´` stands for a backquote. */
export const goFile = (body) =>
  `package widget_test\nimport (${IMPORTS.map((path) => `"${path}"`).join('; ')})\n${body.replaceAll('´', '`')}\n`;

/** A test function. `before` starts on its first line, and the steps are on the line after. */
export const goTest = (name, steps, before = '') =>
  `func TestAcc${name}(t *testing.T) { ${before}
  acctest.VcrTest(t, resource.TestCase{Steps: []resource.TestStep{${steps}}})
}\n`;

export const goRepository = (t, body, files = {}) =>
  makeFolder(t, { 'go.mod': `module ${MODULE}\n`, [TEST_FILE]: goFile(body), ...files });

/** The tests and the outlines of one file. */
export async function readGo(t, body, files) {
  const file = join(goRepository(t, body, files), TEST_FILE);
  const reader = await openGoReader();
  return { file, tests: reader.tests(file), outlines: reader.outlines(file) };
}
