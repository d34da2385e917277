import { CLUSTER_BUGS } from './clusters.ts';
import { NETWORKING_BUGS } from './networking.ts';
import { NODE_BUGS } from './nodes.ts';

export const BUGS = [...CLUSTER_BUGS, ...NETWORKING_BUGS, ...NODE_BUGS].sort((a, b) => a.fix - b.fix);
