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
const CONSTANTS = new Map(
  VALUE_TYPES.map((name, index) => [`schema.Type${name}`, new Typed(VALUE_TYPE, BigInt(index))]),
);

const FIELD = foreignStruct(
  'schema.Schema',
  [VALUE_TYPE, ['Type']],
  [BOOL, ['Required', 'Optional', 'Computed', 'ForceNew', 'Sensitive', 'WriteOnly', 'DiffSuppressOnRefresh']],
  [INT, ['MinItems', 'MaxItems']],
  [STRING, ['Description', 'Deprecated']],
  [ANY, ['Default', 'Elem']],
  [FUNC, ['DefaultFunc', 'DiffSuppressFunc', 'ValidateFunc', 'ValidateDiagFunc', 'StateFunc', 'Set']],
  [sliceType(STRING), ['ConflictsWith', 'ExactlyOneOf', 'AtLeastOneOf', 'RequiredWith']],
);
const FIELDS: GoType = { kind: 'map', name: '', key: () => STRING, element: () => pointerType(FIELD) };
const RESOURCE = foreignStruct('schema.Resource', [FIELDS, ['Schema']], [FUNC, ['SchemaFunc', 'CustomizeDiff']]);
const PROVIDER = foreignStruct('schema.Provider', [FIELDS, ['Schema']]);
const TYPES = new Map([FIELD, RESOURCE, PROVIDER, ...PATH_TYPES].map((type) => [type.name, type]));

const NATIVES = new Map(Object.entries({ ...STANDARD_LIBRARY, ...PATH_NATIVES }));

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
    const isWhole = type === RESOURCE.name || type === PROVIDER.name;
    return isWhole ? !/^(Schema|SchemaFunc|CustomizeDiff)$/.test(field) : field.endsWith('Description');
  }

  doubt(note: Note): void {
    this.firstDoubt ??= note;
  }

  isOnTrack(): boolean {
    return this.firstDoubt === undefined;
  }

  /** Validators and defaults are made by calls into the libraries. Only one that is given a schema could change it. */
  unknownCall(callee: Unknown, args: Value[]): void {
    if (args.flatMap(reachableFrom).some(isPartOfSchema)) this.doubt(callee.note);
  }
}

export class SchemaMachine extends Machine {
  declare readonly host: SchemaHost;

  constructor(codebase: Codebase) {
    super(codebase, new SchemaHost());
  }
}
