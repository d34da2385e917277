// The HCL that a contributor pastes into a test to set the fields that none sets.
import { type Field, nameOf, parentOf, type ResourceSchema, splitResourceName } from '../../model/schema.ts';

export function skeletonOf(resource: string, schema: ResourceSchema, fields: readonly string[]): string {
  const { kind, type } = splitResourceName(resource);
  const paths = new Set(fields.flatMap(withParents));

  // Inside a nested attribute everything is written with "=". The SDK lets its object attributes be written as blocks.
  const linesIn = (parent: string): string[] =>
    [...paths]
      .filter((path) => parentOf(path) === parent)
      .flatMap((path) => {
        const name = nameOf(path);
        const field = schema.fields.get(path);
        if (!field?.isParent && field?.kind !== 'block') return `${name} = # value needed`;
        const [open, close] = brackets(field, schema.fields.get(parent));
        return [`${name} ${open}`, ...linesIn(path), close];
      })
      .map((line) => `  ${line}`);
  return [`${kind} "${type}" "primary" {`, ...linesIn(''), '}'].join('\n');
}

const withParents = (path: string): string[] => (path === '' ? [] : [...withParents(parentOf(path)), path]);

function brackets(field: Field, parent: Field | undefined): [string, string] {
  const isBlock = field.kind === 'block' || (field.kind !== 'nested-attribute' && parent?.kind !== 'nested-attribute');
  if (field.type.startsWith('map')) return field.kind === 'block' ? ['"key" {', '}'] : ['= { key = {', '} }'];
  if (field.type === 'object') return [field.kind === 'block' ? '{' : '= {', '}'];
  return isBlock ? ['{', '}'] : ['= [{', '}]'];
}
