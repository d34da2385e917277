// The combinations of fields for which terraform-plugin-testing 1.15 fails a test.
import type { Fields } from './fields.ts';

const PROVIDER_FIELDS = [
  'Providers',
  'ProviderFactories',
  'ProtoV5ProviderFactories',
  'ProtoV6ProviderFactories',
  'ExternalProviders',
];

const hasProviders = (fields: Fields): boolean => PROVIDER_FIELDS.some((name) => fields.has(name));

/** Undefined where the framework accepts the step. `index` counts from 0. */
export function whyInvalid(step: Fields, index: number, testCase: Fields): string | undefined {
  const hasConfig = ['Config', 'ConfigDirectory', 'ConfigFile'].some((name) => step.has(name));
  const isImport = step.has('ImportState');
  const isRefresh = step.has('RefreshState');
  const checksConfig =
    step.has('ConfigStateChecks') ||
    ['PreApply', 'PostApplyPreRefresh', 'PostApplyPostRefresh'].some((moment) => step.has('ConfigPlanChecks', moment));
  const faults: [isFault: boolean, why: string][] = [
    [!hasConfig && !isImport && !isRefresh, 'it has none of Config, ImportState and RefreshState'],
    [isRefresh && hasConfig, 'RefreshState does not go with a config'],
    [isRefresh && isImport, 'RefreshState does not go with ImportState'],
    [isRefresh && step.has('Destroy'), 'RefreshState does not go with Destroy'],
    [isRefresh && index === 0, 'RefreshState cannot be the first step'],
    [!isRefresh && step.has('RefreshPlanChecks', 'PostRefresh'), 'RefreshPlanChecks need RefreshState'],
    [!hasConfig && checksConfig, 'ConfigPlanChecks and ConfigStateChecks need a config'],
    [step.has('PlanOnly') && step.has('ConfigPlanChecks', 'PreApply'), 'PreApply checks do not go with PlanOnly'],
    [isImport && !step.has('ResourceName'), 'ImportState needs a ResourceName'],
    [step.has('VerifyStateStoreLock') && !step.has('StateStore'), 'VerifyStateStoreLock needs StateStore'],
    [hasProviders(step) && hasProviders(testCase), 'it has providers, and so has its TestCase'],
  ];
  return faults.find(([isFault]) => isFault)?.[1];
}
