// Adds to a miss what Terraform knows of it: which resource sent the request, and what forces its replacement.
import { MissedWrite } from '../../cassette/match/explain.ts';
import { isBug, TestFailure } from '../../model/errors.ts';
import { FAULT_ANSWER } from '../../session/recorder.ts';
import { diagnosticsIn, eventsIn } from '../../terraform/errors.ts';
import type { Output } from '../../terraform/process.ts';
import type { Terraform } from '../../terraform/terraform.ts';
import { stringAt } from '../../text/json.ts';

/** The request of a known resource failed the test. */
class FaultOfResource extends TestFailure {
  readonly fault: TestFailure;
  readonly address: string;

  constructor(fault: TestFailure, address: string) {
    const { kind, message, ...details } = fault.failure;
    super(kind, `${address}: ${message}`, details);
    this.fault = fault;
    this.address = address;
  }
}

/** The fault, with the address of its resource where the command's output tells which that is. */
export function withAddress(fault: TestFailure, output: Output): TestFailure {
  const repeatsFault = (diagnostic: unknown): boolean => JSON.stringify(diagnostic).includes(FAULT_ANSWER);
  const named = stringAt(diagnosticsIn(output, 'error').find(repeatsFault), 'address');
  // The error of a delete has no address, since its resource may have left the config.
  const errored = eventsIn(output).filter((event) => stringAt(event, 'type') === 'apply_errored');
  const address = named ?? (errored.length === 1 ? stringAt(errored[0], 'hook', 'resource', 'addr') : undefined);
  return address === undefined ? fault : new FaultOfResource(fault, address);
}

/** The attributes that force a resource's replacement. Undefined where it is not replaced, or the plan fails. */
async function forcingAttributes(address: string, terraform: Terraform): Promise<string[] | undefined> {
  try {
    await terraform.plan({ refresh: false });
    const entry = (await terraform.showPlan()).entries.find((it) => it.address === address);
    return entry?.action.includes('-then-') ? (entry.replace_paths ?? []).map((path) => path.join('.')) : undefined;
  } catch (error) {
    if (isBug(error)) throw error;
    return undefined;
  }
}

/** Gives any other error back as it is. `forgetFault` lets Terraform run again. */
export async function withReplacement(error: unknown, terraform: Terraform, forgetFault: () => void): Promise<unknown> {
  if (!(error instanceof FaultOfResource && error.fault instanceof MissedWrite)) return error;
  forgetFault();
  const attributes = await forcingAttributes(error.address, terraform);
  if (attributes === undefined) return error;
  const { kind, message, ...details } = error.fault.failure;
  const change = error.fault.wasUpdate ? 'was an update, now a replacement' : 'is now a replacement';
  const cause = attributes.length > 0 ? `, because of ${attributes.join(', ')}` : '';
  return new TestFailure(kind, `${error.address} ${change}${cause}\n${message.split('\n')[0]}`, details);
}
