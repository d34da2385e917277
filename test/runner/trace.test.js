// The parts of a test's trace that need no Terraform.
import { join } from 'node:path';
import t from 'tap';
import { Scrubber } from '../../dist/cassette/scrub/scrubber.js';
import { compileRules } from '../../dist/cassette/scrub/secret-rules.js';
import { folderOf } from '../../dist/runner/trace/folder.js';
import { shownConfig } from '../../dist/runner/trace/shown-config.js';
import { lineOfHcl, lineOfStep } from '../../dist/runner/trace/source-line.js';
import { causesOfSlowness, requestsOf } from '../../dist/runner/trace/timeline.js';
import { makeFolder } from '../support/cli.js';

const configFunction = (name, size) => `func ${name}(name string) string {
	return fmt.Sprintf(\`
resource "acme_pool" "a" {
  name = "%s"
  size = ${size}
}\`, name)
}`;
const GO = `package a

func TestAccPool(t *testing.T) {
	resource.Test(t, resource.TestCase{
		Steps: []resource.TestStep{
			{
				Config: small(name),
			},
			{
				Config: large(name),
			},
		},
	})
}

${configFunction('twinOfSmall', 1)}
${configFunction('small', 1)}
`;

t.test('a line of HCL is found in the Go that made it', async (t) => {
  const files = { 'a_test.go': GO.replaceAll('\n', '\r\n'), 'helpers_test.go': configFunction('large', 9) };
  const folder = makeFolder(t, files);
  const test = { file: join(folder, 'a_test.go'), line: 3, steps: () => [{}, {}] };
  const config = (size) => `\nresource "acme_pool" "a" {\n  name = "tf-test-x"\n  size = ${size}\n}`;
  t.same(lineOfHcl(test, config(1), 3), { file: test.file, line: 26 }, 'of two twins, the one that the test calls');
  t.same(lineOfHcl(test, config(9), 2), { file: join(folder, 'helpers_test.go'), line: 3 });
  t.equal(lineOfHcl(test, 'nowhere = 1', 1), undefined);
  t.equal(lineOfStep(test, 2).line, 9);
  t.equal(lineOfStep({ ...test, steps: () => [{}, {}, {}] }, 2).line, 3, 'steps made in a loop have no line');
});

t.test('a config that cannot be parsed is shown without values', async (t) => {
  const text = 'resource "a" "b" {\n  key = "one"two"\n  text = <<END\nthree = {\nEND\n  four\n}';
  t.equal(shownConfig(text, { isParsed: false }), 'resource "a" "b" {\n  key = …\n  text = …\n…\n…\n  …\n}');
  t.equal(shownConfig(text, { isParsed: true }), text);
});

t.test('each line of a secret is taken out of a log', async (t) => {
  const scrubber = new Scrubber(compileRules([], []));
  scrubber.addSecret({ value: 'first-l1ne-of-it\nsecond-l1ne-of-it' });
  t.notMatch(scrubber.redact('12:00 [DEBUG] first-l1ne-of-it\n12:00 [DEBUG] second-l1ne-of-it'), /l1ne/);
});

t.test("no name leads out of a test's folder", async (t) => {
  t.equal(folderOf({ service: '..', name: '..' }, 'failed'), '.tfvcr/failures/_/_');
  t.equal(folderOf({ service: 's', name: 'a/b' }, 'passed'), '.tfvcr/kept/s/a__b');
});

function sessionOf(times, whyCold) {
  const calls = times.map(([path, sentAt, answeredAt]) => ({
    request: { method: 'GET', url: `https://example.com/${path}` },
    response: { status: 200 },
    sentAt,
    answeredAt,
  }));
  return { session: { recorder: { calls }, journal: { commands: [], whyCold } }, startedAt: 0, endedAt: 40_000 };
}

t.test('a pause is a silence after an answer, and no wait for one', async (t) => {
  const paused = sessionOf([
    ['a', 0, 10],
    ['b', 30_010, 30_020],
  ]);
  t.match(causesOfSlowness(paused), [/30 s, came after GET \/a/]);
  t.same(
    causesOfSlowness(
      sessionOf([
        ['slow', 0, 30_000],
        ['a', 5, 10],
      ]),
    ),
    [],
  );
  const polling = sessionOf(Array.from({ length: 8 }, (_, at) => ['a', at * 1000, at * 1000 + 5]));
  t.match(causesOfSlowness(polling), [/paused for 7 s in all/]);
  t.match(causesOfSlowness(sessionOf([], 'of this')), [/cold.*because of this/]);
  t.same(causesOfSlowness({ ...sessionOf([], 'of this'), endedAt: 100 }), []);
});

t.test('polls are one entry, and a very long list keeps both ends', async (t) => {
  const polls = sessionOf([
    ['a', 0, 1],
    ['a', 5, 9],
    ['b', 10, 11],
  ]);
  t.match(requestsOf(polls, 0, String).requests, [{ times: 2, durationMs: 9 }, { request: 'GET /b' }]);
  const long = requestsOf(sessionOf(Array.from({ length: 1200 }, (_, at) => [at, at, at])), 0, String);
  t.same([long.requests.length, long.requestsLeftOut, long.requests.at(-1).request], [1000, 200, 'GET /1199']);
});
