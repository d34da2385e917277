// One test for each bug. They are for the emulator only: their clusters have a fixed name.
import { defineSuite } from 'tfvcr';
import { BUGS } from './all.ts';

export default defineSuite({
  service: 'container',
  tests: BUGS.map(({ name, steps }) => ({ name, requires: [], steps: () => steps })),
});
