// Names one published program, and the platform that it must run on.

export interface Release {
  /** Who publishes it: `hashicorp`, `opentofu`, or a provider's namespace. */
  namespace: string;
  /** The binary's name: `terraform`, `tofu`, `terraform-provider-google`. */
  product: string;
  version: string;
  /** Set for a program that tfvcr gets from conda-forge alone. */
  condaPackage?: string;
}

/** Downloads a release into the folder `staging`, and returns the path of its binary there. */
export type FetchRelease = (release: Release, staging: string) => Promise<string>;

export type Progress = (line: string) => void;

export const PROVIDER_PREFIX = 'terraform-provider-';
export const IS_WINDOWS = process.platform === 'win32';
export const EXE = IS_WINDOWS ? '.exe' : '';

const GO_NAMES: Record<string, string> = { win32: 'windows', sunos: 'solaris', x64: 'amd64', ia32: '386' };
/** This machine's platform as Terraform writes it, such as `linux_amd64`. */
export const PLATFORM = [process.platform, process.arch].map((name) => GO_NAMES[name] ?? name).join('_');

export const describeRelease = ({ product, version }: Release): string => `${product} ${version}`;

/** Whether a file is the product's binary, with or without a suffix such as `_v7.33.0_x5`. */
export function isBinaryOf(product: string, fileName: string): boolean {
  const [name] = fileName.replace(/\.exe$/i, '').split('_');
  return name === product && !/\.(zip|json|sig|txt)$|SHA256SUMS$/.test(fileName);
}
