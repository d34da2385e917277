// The two programs that a cluster of the emulator runs on.
import type { Environment } from '../../model/environment.ts';
import { messageOf, UsageError } from '../../model/errors.ts';
import { findLocalBinary } from './local.ts';
import type { Release } from './release.ts';

const API_SERVER: Release = {
  namespace: 'kubernetes',
  product: 'kube-apiserver',
  version: '1.34.3',
  condaPackage: 'kubernetes-server',
};
const ETCD: Release = { namespace: 'etcd-io', product: 'etcd', version: '3.4.16', condaPackage: 'etcd' };

export interface KubernetesPrograms {
  apiServer: string;
  etcd: string;
}

/** KUBEBUILDER_ASSETS is the folder in which `setup-envtest` keeps the same two. */
export async function getKubernetes(
  getRelease: (release: Release) => Promise<string>,
  { env, root }: { env: Environment; root: string },
): Promise<KubernetesPrograms> {
  const folder = env.KUBEBUILDER_ASSETS;
  const get = async (release: Release): Promise<string> =>
    folder ? findLocalBinary(folder, [release.product], root, env) : getRelease(release);
  try {
    return { apiServer: await get(API_SERVER), etcd: await get(ETCD) };
  } catch (error) {
    const advice =
      'It needs kube-apiserver and etcd: install micromamba, or set KUBEBUILDER_ASSETS to a folder that has both. A replay needs neither.';
    throw new UsageError(`${advice}\n${messageOf(error)}`);
  }
}
