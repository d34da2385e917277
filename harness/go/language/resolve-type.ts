// Finds the type that a piece of syntax names or spells out.
import { type Declaration, defaultImportName, type GoFile } from '../code/file.ts';
import type { Syntax } from '../code/syntax.ts';
import { evaluateIndex } from './expressions.ts';
import { type Machine, Scope } from './machine.ts';
import { indexIn } from './slices.ts';
import { ANY, type Field, FUNC, type GoType, OPAQUE, PREDECLARED_TYPES, pointerType } from './types.ts';

/** Two types with a name are the same type only if they are the same object, so each is resolved once. */
export function resolveType(node: Syntax, scope: Scope): GoType {
  const { types } = scope.machine;
  const type = types.get(node) ?? readType(node, scope);
  types.set(node, type);
  return type;
}

function readType(node: Syntax, scope: Scope): GoType {
  const part = (role: string | number) => (): GoType => resolveType(node.get(role), scope);
  switch (node.type) {
    case 'identifier':
    case 'type_identifier':
      return findType(node.text, scope) ?? { kind: 'opaque', name: node.text };
    case 'qualified_type':
      return importedType(node, scope);
    case 'parenthesized_type':
      return resolveType(node.get(0), scope);
    case 'pointer_type':
      return { kind: 'pointer', name: '', element: part(0) };
    case 'slice_type':
      return { kind: 'slice', name: '', element: part('element') };
    case 'implicit_length_array_type':
      return { kind: 'array', name: '', element: part('element') };
    case 'array_type': {
      const length = indexIn(evaluateIndex(node.get('length'), scope));
      return length === undefined ? OPAQUE : { kind: 'array', name: '', element: part('element'), length };
    }
    case 'map_type':
      return { kind: 'map', name: '', key: part('key'), element: part('value') };
    case 'function_type':
      return FUNC;
    case 'interface_type':
      return node.children.length === 0 ? ANY : { kind: 'interface', name: '' };
    case 'struct_type':
      return structType(node, scope);
    case 'type_alias':
      return scope.machine.within(node, part('type'));
    case 'type_spec':
      return definedType(node, scope.machine.within(node, part('type')), scope.file);
    default:
      return OPAQUE;
  }
}

/** A name means a type if no variable hides it. */
export function findType(name: string, { types, machine, file }: Scope): GoType | undefined {
  const local = types?.get(name);
  if (local) return local();
  const predeclared = PREDECLARED_TYPES.get(name);
  if (predeclared && !file.declarations.has(name)) return predeclared;
  return declaredType(machine.codebase.find(file, name), name, machine);
}

function importedType(node: Syntax, { machine, file }: Scope): GoType {
  const path = file.imports.get(node.get('package').text) ?? '';
  const name = node.get('name').text;
  const declared = declaredType(machine.codebase.imported(file, path)?.get(name), name, machine);
  const qualifiedName = `${defaultImportName(path)}.${name}`;
  return declared ?? machine.host.foreignType(qualifiedName) ?? { kind: 'opaque', name: qualifiedName };
}

function declaredType(declaration: Declaration | undefined, name: string, machine: Machine): GoType | undefined {
  if (declaration?.keyword !== 'type') return undefined;
  const spec = machine.codebase.syntax(declaration).children.find((child) => child.get('name').text === name);
  return spec && resolveType(spec, new Scope(machine, declaration.file));
}

/** `type Name T` has the shape of T, but none of its methods. */
function definedType(spec: Syntax, shape: GoType, home: GoFile): GoType {
  if (spec.optional('type_parameters')) return OPAQUE;
  return { ...shape, name: spec.get('name').text, home };
}

function structType(node: Syntax, scope: Scope): GoType {
  let fields: Field[] | undefined;
  const readFields = (): Field[] => {
    fields ??= node.get(0).children.flatMap((field) => fieldsOf(field, scope));
    return fields;
  };
  return { kind: 'struct', name: '', fields: readFields };
}

function fieldsOf(field: Syntax, scope: Scope): Field[] {
  const typeNode = field.get('type');
  const type = resolveType(typeNode, scope);
  const names = field.all('name');
  if (names.length > 0) return names.map(({ text }) => ({ name: text, type }));
  const name = typeNode.text.replace(/.*\./, '');
  return [{ name, type: field.text.startsWith('*') ? pointerType(type) : type, isEmbedded: true }];
}

/** A `type` declaration inside a function. Such a type has no methods, even if one of the package shares its name. */
export function declareLocalTypes(group: Syntax, scope: Scope): void {
  for (const spec of group.children) {
    const inner = scope.captured();
    const resolve = (): GoType => resolveType(spec, inner);
    inner.types = new Map([...(scope.types ?? []), [spec.get('name').text, resolve]]);
    scope.types = inner.types;
    if (spec.type === 'type_spec') resolve().home = undefined;
  }
}
