// The keys that a step may have. One that would be ignored, or that cannot fail, is refused.
import { z } from 'zod';
import { ACTIONS, type ConfigStep, type ImportStep, plansChanges, type StateCheck } from '../model/test.ts';
import { closedObject, hasContent, providers, regExp, word } from './shape-parts.ts';

const ROUNDED = 'JavaScript has rounded this number';
const isExact = (value: unknown): boolean => !Number.isInteger(value) || Number.isSafeInteger(value);
const expectedValue = z
  .union([z.string(), z.number(), z.boolean(), regExp, z.null()], {
    error: 'expected a string, number, boolean, regular expression or null. Name an element as list.0 or map.key',
  })
  .refine(isExact, `${ROUNDED}: write it as a string`);
const attributeRef = { address: word, attribute: word };

const checkShapes = {
  equals: closedObject({ ...attributeRef, equals: expectedValue }),
  isSet: closedObject({ ...attributeRef, isSet: z.literal(true) }),
  sameAs: closedObject({ ...attributeRef, sameAs: closedObject(attributeRef) }).refine(
    ({ address, attribute, sameAs }) => address !== sameAs.address || attribute !== sameAs.attribute,
    'it compares an attribute with itself',
  ),
  contains: closedObject({
    address: word,
    attribute: word.endsWith('.*', 'with contains it must end in .*, such as tags.*'),
    contains: z.union([
      z.string(),
      z.record(z.string(), expectedValue).refine(hasContent, 'it is empty, so any element would do'),
    ]),
  }),
};

/** A union would only say that no form fits, so the form is chosen by its key, and then says what is wrong. */
const stateCheck = z.record(z.string(), z.unknown()).transform((check, context): StateCheck => {
  const shape = Object.entries(checkShapes).find(([key]) => key in check)?.[1];
  const parsed = shape?.safeParse(check);
  if (parsed?.success) return parsed.data;
  const { message, path } = parsed?.error.issues[0] ?? {
    message: `expected one of ${Object.keys(checkShapes).join(', ')}`,
  };
  context.addIssue({ code: 'custom', message, path });
  return z.NEVER;
});

/** A Map or a Date has no keys to compare, and so would match any object. */
function faultInBody(value: unknown): string | undefined {
  if (!isExact(value)) return `${ROUNDED}: write it as a bigint, such as 9007199254740993n`;
  if (typeof value !== 'object' || value === null || value instanceof RegExp) return undefined;
  const kind = Object.prototype.toString.call(value).slice('[object '.length, -1);
  if (kind !== 'Object' && kind !== 'Array') return `a ${kind} cannot be compared with JSON`;
  return Object.values(value).map(faultInBody).find(Boolean);
}

const requestKeys = {
  method: word.optional(),
  path: z.union([z.string(), regExp]).optional(),
  body: z
    .unknown()
    .refine((body) => faultInBody(body) === undefined, { error: ({ input }) => faultInBody(input) })
    .optional(),
};
const expectedRequest = closedObject(requestKeys).refine(hasContent, 'it is empty, so any request would do');

const intercept = z.array(
  closedObject({
    ...requestKeys,
    times: z.int().positive().optional(),
    respond: closedObject({
      status: z.int().min(200).max(599),
      headers: z.record(z.string().regex(/^[\w-]+$/), z.string().regex(/^[ -~]*$/)).optional(),
      body: z.json().optional(),
    }),
  }).refine(
    ({ method, path, body }) => hasContent({ method, path, body }),
    'give a method, a path or a body to answer',
  ),
);

const asksForSomething = (value: unknown): boolean =>
  typeof value === 'object' && value !== null ? hasContent(value) : Boolean(value);

/** The arguments of `refine` that refuse a key where the rest of its step leaves it without effect. */
function ignoredWhere<Step>(key: keyof Step & string, why: string, isIgnored: (step: Step) => unknown) {
  const isRespected = (step: Step): boolean => !asksForSomething(step[key]) || !isIgnored(step);
  return [isRespected, { path: [key], error: `it would be ignored, because ${why}` }] as [typeof isRespected, object];
}

const keepsOldState = (step: ConfigStep): unknown => plansChanges(step) || (step.planOnly && step.expectError);
const SEES_OLD_STATE = 'the step does not apply its changes, and the state is still that of the step before';

export const configStepShape: z.ZodType<ConfigStep> = closedObject({
  config: z.string().optional(),
  directory: word.optional(),
  variables: z.record(z.string(), z.json()).optional(),
  providers: providers.optional(),
  expect: z.record(z.string(), z.record(z.string(), expectedValue)).optional(),
  checks: z.array(stateCheck).optional(),
  expectActions: z.record(z.string(), z.enum(ACTIONS)).optional(),
  forbidActions: z.array(z.enum(ACTIONS)).optional(),
  expectRequests: z.array(expectedRequest).optional(),
  intercept: intercept.optional(),
  expectError: regExp.optional(),
  expectNonEmptyPlan: z.boolean().optional(),
  planOnly: z.boolean().optional(),
  destroy: z.boolean().optional(),
})
  .refine(
    (step) => (step.config === undefined) !== (step.directory === undefined),
    'a step needs exactly one of config, directory and import',
  )
  .refine(...ignoredWhere<ConfigStep>('expect', SEES_OLD_STATE, keepsOldState))
  .refine(...ignoredWhere<ConfigStep>('checks', SEES_OLD_STATE, keepsOldState))
  .refine(...ignoredWhere<ConfigStep>('expectNonEmptyPlan', 'the step ends at its error', (step) => step.expectError));

export const importStepShape: z.ZodType<ImportStep> = closedObject({
  import: word,
  ignore: z.array(word).optional(),
  id: word.optional(),
  idPrefix: z.string().optional(),
  verify: z.boolean().optional(),
  providers: providers.optional(),
  intercept: intercept.optional(),
  expectError: regExp.optional(),
})
  .refine(
    ...ignoredWhere<ImportStep>(
      'ignore',
      'the step compares nothing',
      ({ verify, expectError }) => verify === false || expectError,
    ),
  )
  .refine(...ignoredWhere<ImportStep>('verify', 'the step ends at its error', (step) => step.expectError));

export const stepListShape = z
  .array(z.record(z.string(), z.unknown(), 'expected a step'), 'expected a list of steps')
  .min(1, 'a test without steps proves nothing')
  .max(1000);
