// The small shapes that suites, steps and the config are made of.
import { z } from 'zod';

/** A key that is not known is an error, never a check left out. */
export function closedObject<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key "${issue.keys.join('", "')}". The keys here are ${Object.keys(shape).join(', ')}`
        : undefined,
  });
}

export const regExp = z.instanceof(RegExp, { error: 'expected a regular expression such as /text/' });
export const word = z.string().trim().min(1, 'it is empty');
export const providers = z.record(z.string(), word);

export const hasContent = (value: object): boolean => Object.values(value).some((it) => it !== undefined);
