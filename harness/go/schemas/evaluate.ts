// Interprets the code of a definition, and reads the traits of the schema that it builds.
import { type BlockKind, resourceName } from '../../model/schema.ts';
import type { ResourceSource } from '../../model/traits.ts';
import type { Codebase } from '../code/codebase.ts';
import type { Declaration } from '../code/file.ts';
import { type Position, Syntax, UnreadableCode } from '../code/syntax.ts';
import { invoke } from '../language/calls.ts';
import { zeroOf } from '../language/conversions.ts';
import { evaluate } from '../language/expressions.ts';
import { Panic, Scope } from '../language/machine.ts';
import { functionOf } from '../language/names.ts';
import { resolveType } from '../language/resolve-type.ts';
import { snapshot } from '../language/snapshot.ts';
import { elementOf } from '../language/types.ts';
import { Closure, Struct, type Value, variableOf, withoutType } from '../language/values.ts';
import type { Definition } from './definitions.ts';
import { fieldsOfFrameworkSchema } from './framework.ts';
import { FIELD, SchemaMachine } from './machine.ts';
import type { UsedCode } from './reach.ts';
import { readSdkResource } from './sdk.ts';
import { lineOf, structIn } from './traits.ts';

type Reading = Pick<ResourceSource, 'fields' | 'unreadForcings'> & { kind: BlockKind };

/** Undefined where the interpretation could not go on. The machine then has the reason as a doubt. */
function attempt<T>(machine: SchemaMachine, position: Position, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Panic) machine.host.doubt(error.note);
    else if (error instanceof UnreadableCode) machine.host.doubt(error);
    // A RangeError is a number, a text or a stack beyond what JavaScript holds.
    else if (error instanceof RangeError) machine.host.doubt({ position, message: error.message });
    else throw error;
    return undefined;
  }
}

/** The receiver is the zero value of its type, and so is the context. */
function callMethod(method: Declaration, args: Value[], machine: SchemaMachine): Value {
  const closure = functionOf(method, 'method', machine);
  const at = { machine, site: closure.syntax() };
  const type = resolveType(at.site.get('receiver').get(0).get('type'), closure.scope);
  closure.receiver = type.kind === 'pointer' ? variableOf(zeroOf(elementOf(type), at)) : zeroOf(type, at);
  return snapshot(invoke(closure, [null, ...args], { ...at, discarded: false }), at);
}

/** Calls a method that takes a request and fills in a response, and gives one field of that response, which starts as `zero`. */
function ask(method: Declaration, request: Struct, field: string, zero: Value, machine: SchemaMachine): Value {
  const answer = new Struct('Response', [[field, zero]]);
  const response = variableOf(answer);
  callMethod(method, [request, response], machine);
  const site = machine.codebase.syntax(method);
  return snapshot(structIn(response)?.fields.get(field) ?? null, { machine, site });
}

/** The name that the `Metadata` method of a plugin-framework type gives it. */
export function typeNameOf(metadata: Declaration, provider: string, codebase: Codebase): string | undefined {
  const machine = new SchemaMachine(codebase);
  const request = new Struct('Request', [['ProviderTypeName', provider]]);
  const name = attempt(machine, metadata, () => ask(metadata, request, 'TypeName', '', machine));
  return typeof name === 'string' ? name : undefined;
}

function readFramework(
  { kind, code }: Definition & { library: 'framework' },
  machine: SchemaMachine,
): Reading | undefined {
  const [method, configValidators] = code;
  const empty = Object.assign(new Struct(FIELD.name), { goType: FIELD });
  const schema = structIn(ask(method, new Struct('Request'), 'Schema', empty, machine));
  const validators = configValidators ? callMethod(configValidators, [], machine) : null;
  const fields = schema && fieldsOfFrameworkSchema(schema, validators, lineOf(configValidators ?? method));
  return fields && { kind, fields, unreadForcings: [] };
}

/** The value, or its result where it is a function. */
function resultOf(value: Value, site: Syntax, machine: SchemaMachine): Value {
  return withoutType(value) instanceof Closure ? invoke(value, [], { machine, site, discarded: false }) : value;
}

const kindOf = ({ unread, fields }: Struct): BlockKind =>
  [...unread, ...fields.keys()].some((field) => field.startsWith('Create')) ? 'resource' : 'data';

function readSdk(code: Syntax | Declaration, machine: SchemaMachine, reach: UsedCode): Reading | undefined {
  const site = code instanceof Syntax ? code : machine.codebase.syntax(code);
  const value =
    code instanceof Syntax ? evaluate(code, new Scope(machine, code.file)) : functionOf(code, 'func', machine);
  const resource = structIn(resultOf(value, site, machine));
  if (resource?.type !== 'schema.Resource') return undefined;
  const schemas = resultOf(resource.fields.get('SchemaFunc') ?? resource.fields.get('Schema') ?? null, site, machine);
  const whole = snapshot(resource.withField('Schema', schemas), { machine, site }) as Struct;
  return { kind: kindOf(resource), ...readSdkResource(whole, lineOf(code), reach) };
}

/** Undefined where the code gives no resource, as an entry of some other map by the names of types does not. */
export function evaluateDefinition(
  type: string,
  definition: Definition,
  codebase: Codebase,
  reach: UsedCode,
): ResourceSource | undefined {
  const machine = new SchemaMachine(codebase);
  const [code] = definition.code;
  const reading = attempt(machine, code, () =>
    definition.library === 'sdk' ? readSdk(code, machine, reach) : readFramework(definition, machine),
  );
  if (!reading) return undefined;
  const doubt = machine.host.firstDoubt;
  return {
    resource: resourceName(reading.kind, type),
    library: definition.library,
    at: lineOf(code),
    fields: reading.fields,
    unreadForcings: reading.unreadForcings,
    ...(doubt && { doubt: { message: doubt.message, at: lineOf(doubt.position) } }),
  };
}
