// An interpreter for the code that builds a provider's schemas.
import type { Codebase } from '../code/codebase.ts';
import { type Host, Machine } from '../language/machine.ts';
import { reachableFrom } from '../language/sharing.ts';
import { ANY, BOOL, FUNC, type GoType, INT, pointerType, STRING, sliceType } from '../language/types.ts';
import { type Native, type Note, Struct, Typed, type Unknown, type Value } from '../language/values.ts';
import { foreignStruct } from '../library/foreign-types.ts';
import { STANDARD_LIBRARY } from '../library/standard.ts';
import { PATH_NATIVES, PATH_TYPES } from './paths.ts';

const VALUE_TYPE: GoType = { ...INT, name: 'schema.ValueType' };
const VALUE_TYPES = ['Invalid', 'Bool', 'Int', 'Float', 'String', 'List', 'Map', 'Set'];
const NANOSECONDS = { Second: 10n ** 9n, Minute: 60n * 10n ** 9n, Hour: 3600n * 10n ** 9n };
const CONSTANTS = new Map<string, Value>([
  ...VALUE_TYPES.map((name, index) => [`schema.Type${name}`, new Typed(VALUE_TYPE, BigInt(index))] as const),
  ...Object.entries(NANOSECONDS).map(([name, value]) => [`time.${name}`, value] as const),
]);

/** A field of the SDK. The plugin framework has the same name for a whole schema, whose keys are the last here. */
export const FIELD = foreignStruct(
  'schema.Schema',
  [VALUE_TYPE, ['Type']],
  [BOOL, ['Required', 'Optional', 'Computed', 'ForceNew', 'Sensitive', 'WriteOnly', 'DiffSuppressOnRefresh']],
  [INT, ['MinItems', 'MaxItems']],
  [STRING, ['Description', 'Deprecated']],
  [ANY, ['Default', 'Elem']],
  [FUNC, ['DefaultFunc', 'DiffSuppressFunc', 'ValidateFunc', 'ValidateDiagFunc', 'StateFunc', 'Set']],
  [sliceType(STRING), ['ConflictsWith', 'ExactlyOneOf', 'AtLeastOneOf', 'RequiredWith']],
  [{ kind: 'map', name: '', key: () => STRING }, ['Attributes', 'Blocks']],
);
const FIELDS: GoType = { kind: 'map', name: '', key: () => STRING, element: () => pointerType(FIELD) };
const RESOURCE = foreignStruct('schema.Resource', [FIELDS, ['Schema']], [FUNC, ['SchemaFunc', 'CustomizeDiff']]);
const TYPES = new Map([FIELD, RESOURCE, ...PATH_TYPES].map((type) => [type.name, type]));

/** No schema prints a duration, so a plain number can stand for one. */
const asDuration: Native = ([count]) => (typeof count === 'bigint' ? count : undefined);
const NATIVES = new Map(Object.entries({ ...STANDARD_LIBRARY, ...PATH_NATIVES, 'time.Duration': asDuration }));

const isPartOfSchema = (value: Value): boolean => value instanceof Struct && value.type.startsWith('schema.');

class SchemaHost implements Host {
  firstDoubt: Note | undefined;

  native(name: string): Native | undefined {
    return NATIVES.get(name);
  }

  constant(name: string): Value | undefined {
    return CONSTANTS.get(name);
  }

  helper(): undefined {
    return undefined;
  }

  foreignType(name: string): GoType | undefined {
    return TYPES.get(name);
  }

  /** The rest of a resource is its behaviour, and the schemas of its older states. */
  skipsField(type: string, field: string): boolean {
    return type === RESOURCE.name ? !/^(Schema|SchemaFunc|CustomizeDiff)$/.test(field) : field.endsWith('Description');
  }

  doubt(note: Note): void {
    this.firstDoubt ??= note;
  }

  isOnTrack(): boolean {
    return this.firstDoubt === undefined;
  }

  /** Validators and defaults are made by calls into the libraries. Only one that is given a schema could change it, and the SDK's own do not. */
  unknownCall(callee: Unknown, args: Value[]): void {
    if (callee.symbol?.startsWith('schema.')) return;
    if (args.flatMap(reachableFrom).some(isPartOfSchema)) this.doubt(callee.note);
  }
}

export class SchemaMachine extends Machine {
  declare readonly host: SchemaHost;

  constructor(codebase: Codebase) {
    super(codebase, new SchemaHost());
  }
}
