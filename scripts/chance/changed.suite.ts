// Tests whose writes come in another order with CHANGED=1, in which they would fail in a cloud.
import type { StepContext, Suite } from '../../harness/index.ts';
import { firewall, network } from './chance.suite.ts';

const isChanged = process.env.CHANGED === '1';
const lifecycle = `lifecycle { create_before_destroy = ${isChanged} }`;

function withFirewall(context: StepContext): string {
  const name = isChanged ? `"${context.uniqueName('n')}"` : 'google_compute_network.n.name';
  return network(context) + firewall(context, `network = ${name}`);
}

export default {
  service: 'changed',
  tests: [
    { name: 'Dependency', steps: (context) => [{ config: withFirewall(context) }] },
    {
      name: 'Replacement',
      steps: (context) =>
        [1, 2].map((version) => ({ config: network(context, `description = "${version}"\n${lifecycle}`) })),
    },
  ],
} satisfies Suite;
