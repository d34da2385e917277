// Evaluates composite literals: structs, maps, slices and arrays.
import type { Syntax } from '../code/syntax.ts';
import { assignable, zeroStruct, zeros } from './conversions.ts';
import { evaluate, evaluateUntyped } from './expressions.ts';
import { mapKey } from './locations.ts';
import type { Scope } from './machine.ts';
import { resolveType } from './resolve-type.ts';
import { Slice } from './slices.ts';
import { elementOf, type GoType, keyOf, OPAQUE } from './types.ts';
import { GoMap, Typed, unknownResult, type Value, variableOf } from './values.ts';

export const evaluateComposite = (node: Syntax, scope: Scope): Value =>
  build(resolveType(node.get('type'), scope), node.get('body'), scope);

function build(type: GoType, body: Syntax, scope: Scope): Value {
  switch (type.kind) {
    case 'pointer':
      return variableOf(build(elementOf(type), body, scope));
    case 'map':
      return buildMap(type, body, scope);
    case 'slice':
    case 'array':
      return buildList(type, body, scope);
    default:
      return buildStruct(type, body, scope);
  }
}

/** An element may leave out its type, as in `[]point{{1, 2}}`. */
function buildElement(type: GoType, element: Syntax, scope: Scope): Value {
  const site = element.get(0);
  if (site.type === 'literal_value') return build(type, site, scope);
  return assignable(evaluateUntyped(site, scope), type, { machine: scope.machine, site });
}

function buildList(type: GoType, body: Syntax, scope: Scope): Value {
  if (body.children.some((child) => child.type === 'keyed_element')) throw body.unsupported();
  const elements = body.children.map((child) => buildElement(elementOf(type), child, scope));
  if (type.kind === 'slice') return new Typed(type, Slice.of(elements, elements.length));
  if (type.length === undefined) return new Typed({ ...type, length: elements.length }, elements);
  const rest = zeros(elementOf(type), type.length - elements.length, { machine: scope.machine, site: body });
  return new Typed(type, [...elements, ...rest]);
}

function buildMap(type: GoType, body: Syntax, scope: Scope): Value {
  const entries = body.children.map((pair): [Value, Value] => [
    buildElement(keyOf(type), pair.get(0), scope),
    buildElement(elementOf(type), pair.get(1), scope),
  ]);
  const map = new GoMap();
  for (const [key, value] of entries) {
    const plainKey = mapKey(key);
    if (plainKey === undefined) return unknownResult([key, ...entries.flat()], { machine: scope.machine, site: body });
    map.set(plainKey, value);
  }
  return new Typed(type, map);
}

function buildStruct(type: GoType, body: Syntax, scope: Scope): Value {
  const { machine } = scope;
  const struct = zeroStruct(type, { machine, site: body });
  struct.position = machine.blame(body);
  const fields = type.kind === 'struct' && !type.isForeign ? type.fields?.() : undefined;
  for (const [index, child] of body.children.entries()) {
    const isKeyed = child.type === 'keyed_element';
    const name = isKeyed ? child.get(0).text : fields?.[index]?.name;
    const element = isKeyed ? child.get(1) : child;
    if (name === undefined || element.get(0).type === 'literal_value') return unknownLiteral(body, scope);
    if (!fields && machine.host.skipsField(struct.type, name, element)) {
      if (element.text !== 'nil') struct.unread.add(name);
    } else if (fields) {
      const fieldType = fields.find((field) => field.name === name)?.type ?? OPAQUE;
      struct.fields.set(name, buildElement(fieldType, element, scope));
    } else {
      // The field of a foreign struct gets its type when it is read.
      struct.fields.set(name, evaluate(element.get(0), scope));
    }
  }
  return struct;
}

/** The literal's elements are not evaluated, so what a call among them does is missing. */
function unknownLiteral(body: Syntax, { machine }: Scope): Value {
  const unknown = machine.unknown(body);
  if (/[(&]/.test(body.text)) machine.host.doubt(unknown.note);
  return unknown;
}
