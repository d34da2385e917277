// The sections on identities, on several new resources, on what could not be judged, and on what the config exempts.
import type { Findings, SourceLine } from '../../model/findings.ts';
import { code, text } from '../../text/markdown.ts';
import { codeList, section, table } from './blocks.ts';

const placeOf = (at: SourceLine | undefined): string => (at ? code(`${at.file}:${at.line}`) : '');

export function missingIdentitySection({ missingIdentityTests = [] }: Findings): string {
  if (missingIdentityTests.length === 0) return '';
  return section('Missing identity tests', [
    'These resources have a new or changed identity, and no test uses it. Add a step with `ImportStateKind: resource.ImportBlockWithResourceIdentity`.',
    codeList(missingIdentityTests.map(({ resource }) => resource)),
  ]);
}

export function multipleResourcesSection({ multipleResources = [] }: Findings): string {
  if (multipleResources.length === 0) return '';
  return section('Several new resources', [
    'A change with one new resource is much easier to review. This one adds:',
    codeList(multipleResources.map(({ resource }) => resource)),
  ]);
}

export function unjudgedSection({ unjudged = [] }: Findings): string {
  const rows = unjudged.map(({ resource = '', field = '', reason, at }) => [
    code(resource),
    code(field),
    text(reason),
    placeOf(at),
  ]);
  return section('Could not judge', [
    rows.length > 0 &&
      'The Go code of these changed in a way that tfvcr cannot follow. Look at their defaults and `ForceNew` yourself.',
    table(['Resource', 'Field', 'Why', 'Where'], rows),
  ]);
}

export function exemptedSection({ exempted = [] }: Findings): string {
  const rows = exempted.map(({ resource, field = '', finding, reason }) => [
    code(resource),
    code(field),
    code(finding),
    text(reason),
  ]);
  return section('Exempted by the config', [table(['Resource', 'Field', 'Finding', 'Reason'], rows)]);
}
