import type { Column, Finding, Row } from './answer.js';
import { faultOf } from './faults.js';

const STATE_TONES: Record<string, Finding['level']> = {
  running: 'good',
  error: 'fault',
  aborted: 'fault',
  stalled: 'fault',
  missing: 'warning',
  cancelled: 'warning',
};

/** Which cells stand out, and how. */
export function toneOf({ key, format }: Column, row: Row): Finding['level'] | undefined {
  if (format === 'state') return STATE_TONES[String(row[key])];
  if (format === 'verdict') return row[key] ? 'good' : 'fault';
  if (key === 'flags' || (format === 'cost' && row.unpriced_calls)) return 'warning';
  return key === 'detail' && faultOf(row) ? 'fault' : undefined;
}
