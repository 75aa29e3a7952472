// Collects an episode's log lines in AgentCanvas's format, with the totals that a reader should find.
import { MODELS, type Model } from './agent.js';
import type { Random } from './random.js';

export interface Totals {
  firings: number;
  calls: number;
  tokens: number;
  microDollars: number;
}

export interface Firing {
  id: string;
  type: string;
  label: string;
  ms: number;
  inputs?: object;
  outputs?: object;
  inner?: Record<string, unknown>;
  error?: string;
  parent?: [id: string, index: number];
}

export const noTotals = (): Totals => ({ firings: 0, calls: 0, tokens: 0, microDollars: 0 });

export function addTotals(sum: Totals, part: Totals): Totals {
  for (const key of Object.keys(sum) as (keyof Totals)[]) sum[key] += part[key];
  return sum;
}

export class EpisodeLog {
  /** The text appended at each loop boundary. */
  readonly turns: string[] = [''];
  readonly totals: Totals = noTotals();
  step = 0;

  constructor(
    private readonly executionId: string,
    public clock: number,
    private readonly random: Random,
  ) {}

  fire({ id, type, label, ms, inputs = {}, outputs = {}, inner = {}, error, parent }: Firing): void {
    const duration = Number((ms * this.random.between(0.6, 1.5)).toFixed(2));
    this.clock += duration + 0.1;
    const micros = String(Math.floor((this.clock % 1) * 1000)).padStart(3, '0');
    const line = {
      timestamp: new Date(this.clock).toISOString().replace('Z', micros),
      execution_id: this.executionId,
      source: 'eval',
      step: this.step,
      node_id: id,
      node_type: type,
      node_label: label,
      duration_ms: duration,
      queue_wait_ms: 0.05,
      compute_ms: duration,
      transport_ms: null,
      transfer_bytes: null,
      inputs,
      outputs,
      inner_log: Object.entries(inner).map(([key, value]) => ({ key, value })),
      port_wire_types: Object.fromEntries(Object.keys({ ...inputs, ...outputs }).map((port) => [port, 'ANY'])),
      error: error ?? null,
      parent_node_id: parent?.[0] ?? null,
      dynamic_index: parent?.[1] ?? null,
    };
    this.turns[this.step] += `${JSON.stringify(line)}\n`;
    this.totals.firings++;
  }

  nextTurn(): void {
    this.turns[++this.step] = '';
  }

  /** The usage record of one call. After the first turn, part of the prompt is cached. */
  bill(model: Model, prompt: string, reply: string): object {
    const price = MODELS[model];
    const promptTokens = 400 + Math.ceil(prompt.length / 4);
    const completion = Math.ceil(reply.length / 4);
    const cached = this.step ? 384 : 0;
    const microDollars = Math.round(
      (promptTokens - cached) * price.input + cached * price.cached + completion * price.output,
    );
    addTotals(this.totals, { firings: 0, calls: 1, tokens: promptTokens + completion, microDollars });
    return {
      calls: 1,
      model: price.reported,
      prompt_tokens: promptTokens,
      completion_tokens: completion,
      total_tokens: promptTokens + completion,
      cached_tokens: cached,
      usd_cost: microDollars / 1e6,
    };
  }
}
