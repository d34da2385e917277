// The keys that suites, tests and the config may have.
import { z } from 'zod';
import type { Config, ExampleVariables } from '../model/config.ts';
import { BREAKING_RULES, EXEMPTIBLE_KINDS } from '../model/findings.ts';
import type { StepContext } from '../model/test.ts';
import { MAY_HOLD_A_SECRET } from '../text/redacted.ts';
import type { SuiteTest } from './define.ts';
import { closedObject, hasContent, providers, regExp, word } from './shape-parts.ts';

const isFunction = (value: unknown): boolean => typeof value === 'function';
const fileName = z
  .string()
  .max(200)
  .regex(/^(?![. ])[^\p{Cc}/\\]+$/u, 'it names a file, so it cannot be empty, start with a dot or hold a slash');

export const testShape: z.ZodType<SuiteTest> = closedObject({
  name: fileName,
  requires: z.array(word.toLowerCase().regex(/^[^,]+$/, 'give each requirement as an element of its own')).optional(),
  timeoutSeconds: z.number().positive().max(86_400).optional(),
  fixture: z.custom<(context: StepContext) => string>(isFunction, 'expected a function that gives HCL').optional(),
  steps: z.custom<SuiteTest['steps']>(
    (steps) => isFunction(steps) || Array.isArray(steps),
    'expected a function that gives the steps',
  ),
});

export const suiteShape = closedObject({
  service: fileName,
  provider: word.toLowerCase().default('google'),
  tests: z.array(z.record(z.string(), z.unknown(), 'expected a test')).min(1, 'a suite without tests proves nothing'),
});

const replacement = z.string().min(1).optional();

const textOrRegExp = z.union([word, regExp], 'expected a string or a regular expression');
const part = word.regex(/[^*.]/, 'it would stand for every part of a request');
const countedHeader = word.toLowerCase().refine((name) => !MAY_HOLD_A_SECRET.test(name), {
  error: ({ input }) => `${input} may hold a secret, so no cassette keeps it, and it cannot count in a match`,
});

const trafficRule = closedObject({
  host: word
    .toLowerCase()
    .regex(/^[^/:]+$/, 'give a host alone, such as api.example.com or *.example.com')
    .optional(),
  reads: z
    .array(
      closedObject({
        path: textOrRegExp.optional(),
        operation: textOrRegExp.optional(),
        body: regExp.optional(),
      }).refine(hasContent, 'it is empty, so every request would be a read'),
    )
    .optional(),
  unordered: z.array(word).optional(),
  ignore: z
    .array(
      z.union(
        [part, closedObject({ path: word, value: z.union([z.string(), z.number(), z.boolean(), z.null()]) })],
        'expected a path, or { path: "…", value: … }',
      ),
    )
    .optional(),
  headers: z.array(countedHeader).optional(),
});

const exemption = closedObject({
  resource: word,
  field: word.optional(),
  findings: z
    .array(word.toLowerCase().pipe(z.enum(['breaking-changes', ...EXEMPTIBLE_KINDS, ...BREAKING_RULES])))
    .min(1)
    .optional(),
  reason: z.string('an exemption needs a reason').trim().min(1, 'an exemption needs a reason'),
});

export const configShape: z.ZodType<Config> = closedObject({
  providers: providers.optional(),
  terraform: word.optional(),
  modules: z.record(z.string(), word).optional(),
  examples: z
    .record(
      z.string(),
      z.union(
        [z.literal(false), z.custom<ExampleVariables>(isFunction), z.record(z.string(), z.json())],
        'expected variables, a function that gives them, or false',
      ),
    )
    .optional(),
  examplesFixture: z.custom<Config['examplesFixture']>(isFunction, 'expected a function that gives HCL').optional(),
  allowedProjects: z.array(word).optional(),
  credentials: z.array(word).optional(),
  scrub: z
    .array(
      z.union(
        [
          closedObject({ field: word, replacement }),
          closedObject({ pattern: regExp.refine((it) => !it.test(''), 'it matches empty text'), replacement }),
          closedObject({ env: word, replacement }),
        ],
        'expected { field: "…" }, { pattern: /…/ } or { env: "…" }',
      ),
    )
    .optional(),
  traffic: z.array(trafficRule).optional(),
  exemptions: z.array(exemption).optional(),
});
