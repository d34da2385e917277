// Finds the fields and methods of a value, those of its embedded structs included.
import { assignable, zeroOf } from './conversions.ts';
import { follow, read, unknownLocation } from './locations.ts';
import { functionOf } from './names.ts';
import { snapshot } from './snapshot.ts';
import { elementOf, type GoType, OPAQUE } from './types.ts';
import {
  type Closure,
  dynamicValue,
  isInterface,
  type Native,
  Pointer,
  type Site,
  type Storage,
  Struct,
  typeOf,
  unknownResult,
  type Value,
  variableOf,
} from './values.ts';

/** A value that may have the member, or a pointer to one. */
interface Candidate {
  /** The type whose methods and fields count, without the pointer. */
  type: GoType;
  /** The receiver for a method that wants a pointer. */
  address(): Value;
  /** Where the value itself is kept. It panics for a nil pointer. */
  location(): Pointer;
}

function candidateAt(pointer: Pointer, at: Site): Candidate {
  const held = pointer.value;
  const value = dynamicValue(held);
  const type = typeOf(value);
  if (type.kind === 'pointer' || value === null) {
    read(pointer, at);
    const target = value instanceof Pointer ? typeOf(value.value) : elementOf(type);
    return { type: target, address: () => value, location: () => follow(value, at) };
  }
  const location = isInterface(held) ? variableOf(dynamicValue(read(pointer, at))) : pointer;
  return { type, address: () => location, location: () => location };
}

/** The member at the shallowest depth of embedding wins, so the search goes level by level. */
export function locateMember(owner: Pointer, name: string, at: Site): Pointer {
  let level = [candidateAt(owner, at)];
  while (level.length > 0) {
    at.machine.count(at.site);
    for (const candidate of level) {
      const member = ownMember(candidate, name, at);
      if (member) return member;
    }
    // A type that is not known in full may have the member, and would hide one that is embedded deeper.
    if (level.some(({ type }) => type.kind === 'opaque' || type.isForeign)) break;
    level = level.flatMap((candidate) => embeddedIn(candidate, at));
  }
  const value = owner.value;
  const target = value instanceof Pointer ? value.value : value;
  // A method that is not known may change its receiver.
  const origins = value instanceof Struct ? [owner] : [value];
  return unknownLocation(unknownResult([target], at).with({ origins }), at);
}

function embeddedIn(candidate: Candidate, at: Site): Candidate[] {
  if (!(candidate.address() instanceof Pointer)) return [];
  const embedded = candidate.type.fields?.().filter((field) => field.isEmbedded) ?? [];
  return embedded.map(({ name, type }) => candidateAt(fieldOf(candidate.location(), name, type, at), at));
}

function ownMember(candidate: Candidate, name: string, at: Site): Pointer | undefined {
  const { type } = candidate;
  const field = type.fields?.().find((one) => one.name === name);
  if (field) return fieldOf(candidate.location(), name, field.type, at);
  const native = nativeMethod(type, name, at);
  if (native) return variableOf(withReceiver(native, candidate.address()));
  const method = declaredMethod(type, name, at);
  if (method) {
    method.receiver = wantsPointer(method) ? candidate.address() : read(candidate.location(), at);
    return variableOf(method);
  }
  return type.kind === 'opaque' || type.isForeign ? unlistedField(candidate, name, at) : undefined;
}

function nativeMethod({ name: typeName, home }: GoType, name: string, { machine }: Site): Native | undefined {
  const { host, codebase } = machine;
  const qualifiedName = `${typeName}.${name}`;
  if (home) return host.helper(qualifiedName, codebase.find(home, qualifiedName));
  return typeName.includes('.') ? host.native(qualifiedName) : undefined;
}

/** A method that the module declares for this very type. */
export function declaredMethod({ name: typeName, home }: GoType, name: string, { machine }: Site): Closure | undefined {
  const declaration = home && machine.codebase.find(home, `${typeName}.${name}`);
  return declaration && functionOf(declaration, `${typeName}.${name}`, machine);
}

export const wantsPointer = (method: Closure): boolean =>
  method.syntax().get('receiver').get(0).get('type').type === 'pointer_type';

const withReceiver =
  (native: Native, receiver: Value): Native =>
  (args, call) =>
    native([snapshot(receiver, call), ...args], { ...call, operands: [receiver, ...call.operands] });

/** A field of a struct whose type does not list it: one that a native made, or one from outside the module. */
function unlistedField(candidate: Candidate, name: string, at: Site): Pointer | undefined {
  const address = candidate.address();
  // The member may be a method that takes a nil receiver.
  if (!(address instanceof Pointer)) return undefined;
  const owner = candidate.location();
  const struct = owner.value;
  if (!(struct instanceof Struct)) return undefined;
  const field = struct.fields.get(name);
  if (!struct.goType) return field === undefined ? undefined : fieldOf(owner, name, typeOf(field), at);
  const { write } = fieldStorage(owner, name, OPAQUE, at);
  const value = field === undefined ? unknownResult([owner], at) : assignable(field, OPAQUE, at);
  return Pointer.into(OPAQUE, { read: () => value, write });
}

const fieldOf = (owner: Pointer, name: string, type: GoType, at: Site): Pointer =>
  Pointer.into(type, fieldStorage(owner, name, type, at));

function fieldStorage(owner: Pointer, name: string, type: GoType, at: Site): Storage {
  return {
    read() {
      const struct = owner.value;
      if (!(struct instanceof Struct)) return assignable(unknownResult([struct], at), type, at);
      const value = struct.fields.get(name);
      if (value !== undefined) return struct.goType?.isForeign ? assignable(value, type, at) : value;
      return struct.unread.has(name) ? unknownResult([], at) : zeroOf(type, at);
    },
    write(value) {
      const struct = owner.value;
      if (struct instanceof Struct) owner.value = struct.withField(name, value);
      else at.machine.host.doubt(unknownResult([struct], at).note);
    },
  };
}
