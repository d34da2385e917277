// A cluster's maintenance configurations, with the limits of Azure's API definition.
import { z } from 'zod';
import { jsonResponse } from '../../model/exchange.ts';
import type { Json, JsonObject } from '../../text/json.ts';
import { type Answer, ArmError, emptyResponse, invalidParameter, readBody } from './arm.ts';
import { findCluster } from './state.ts';

const NAMES = ['default', 'aksManagedAutoUpgradeSchedule', 'aksManagedNodeOSUpgradeSchedule'];

const today = (): string => new Date().toISOString().slice(0, 10);
const upTo = (most: number): z.ZodInt => z.int().min(1).max(most);

/** An empty list is left out of the answer. */
const listOf = <T>(item: z.ZodType<T>): z.ZodType<T[] | undefined> =>
  z
    .array(item)
    .transform((items) => (items.length > 0 ? items : undefined))
    .optional();

const spanOf = (moment: z.ZodType<string>): z.ZodType<Json> =>
  z
    .strictObject({ start: moment, end: moment })
    .refine(({ start, end }) => Date.parse(start) <= Date.parse(end), 'It ends before it starts');

const DAY = z.enum(['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday']);
const WEEK = z.enum(['First', 'Second', 'Third', 'Fourth', 'Last']);
const TIME = z.iso.datetime({ offset: true }).transform((time) => time.replace(/\.0+(?=\D)/, ''));

const SCHEDULE = z
  .strictObject({
    daily: z.strictObject({ intervalDays: upTo(7) }),
    weekly: z.strictObject({ intervalWeeks: upTo(4), dayOfWeek: DAY }),
    absoluteMonthly: z.strictObject({ intervalMonths: upTo(6), dayOfMonth: upTo(31) }),
    relativeMonthly: z.strictObject({ intervalMonths: upTo(6), dayOfWeek: DAY, weekIndex: WEEK }),
  })
  .partial()
  .refine((schedule) => Object.keys(schedule).length === 1, 'Exactly one kind of schedule is needed');

const WINDOW = z.strictObject({
  schedule: SCHEDULE,
  durationHours: z.int().min(4).max(24).default(24),
  utcOffset: z
    .string()
    .regex(/^([-+]\d\d:\d\d)?$/, 'It must be +HH:mm or -HH:mm')
    .default('')
    .transform((offset) => offset || '+00:00'),
  // The start date becomes today whenever it is left out, even in an update.
  startDate: z.iso
    .date()
    .refine((date) => date >= today(), 'It is before the current date')
    .default(today),
  startTime: z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'It must be from 00:00 to 23:59'),
  notAllowedDates: listOf(spanOf(z.iso.date())),
});

const SCHEDULED = z.object({ properties: z.strictObject({ maintenanceWindow: WINDOW }) });

const DEFAULT = z.object({
  properties: z.strictObject({
    timeInWeek: listOf(z.strictObject({ day: DAY, hourSlots: z.array(z.int().min(0).max(23)) })),
    notAllowedTime: listOf(spanOf(TIME)),
    maintenanceWindow: WINDOW.optional(),
  }),
});

export const putMaintenance: Answer = (call) => {
  const cluster = findCluster(call);
  const name = NAMES.find((known) => known.toLowerCase() === call.names.child.toLowerCase());
  if (!name) throw invalidParameter(`A maintenance configuration must be named one of ${NAMES.join(', ')}.`);
  const { properties } = readBody<{ properties: object }>(call, name === 'default' ? DEFAULT : SCHEDULED);
  const id = `${cluster.id.replace('/resourcegroups/', '/resourceGroups/')}/maintenanceConfigurations/${name}`;
  const configuration = { id, name, properties: properties as JsonObject };
  cluster.maintenance.set(name, configuration);
  return jsonResponse(200, configuration);
};

export const getMaintenance: Answer = (call) => {
  const configuration = findCluster(call).maintenance.get(call.names.child);
  if (configuration) return jsonResponse(200, configuration);
  throw new ArmError(404, 'NotFound', `Maintenance configuration '${call.names.child}' could not be found.`);
};

export const listMaintenance: Answer = (call) =>
  jsonResponse(200, { value: [...findCluster(call).maintenance.values()] });

export const deleteMaintenance: Answer = (call) => {
  const existed = findCluster(call).maintenance.delete(call.names.child);
  return emptyResponse(existed ? 200 : 204);
};
