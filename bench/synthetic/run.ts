// Writes a run folder in AgentCanvas's layout, whole or piece by piece.
import { appendFileSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Agent, graphOf } from './agent.js';
import { type EpisodePlan, type PlayedEpisode, playEpisode } from './episode.js';
import { addTotals, noTotals, type Totals } from './log.js';
import { type Random, seeded } from './random.js';

export interface RunPlan {
  /** Epoch milliseconds. The synthetic machine's clock is UTC. */
  startedAt: number;
  seed: number;
  agent: Agent;
  episodes: EpisodePlan[];
  workspace?: string;
}

const wallClock = (at: number): string => new Date(at).toISOString().slice(0, 19);

export class RunWriter {
  readonly runId: string;
  readonly dir: string;
  readonly totals: Totals = noTotals();
  private readonly results: PlayedEpisode['result'][] = [];
  private readonly random: Random;
  private clock: number;

  constructor(
    pool: string,
    private readonly plan: RunPlan,
  ) {
    this.runId = wallClock(plan.startedAt).replace(/[-:]/g, '').replace('T', '_');
    this.dir = join(pool, this.runId);
    this.random = seeded(plan.seed);
    this.clock = plan.startedAt + 1500;
    const graph = graphOf(plan.agent);
    this.writeJson('spec.json', {
      eval: {
        ...this.request(),
        dataset: '',
        start_episode_index: 0,
        worker_count: 1,
        per_step_budget_sec: null,
        episode_indices: null,
      },
      scheduling: { marginal_vram_mb: 0, exclusive_gpu: false, priority: 'normal' },
      graph,
      _shared_urls: {},
      _shared_loaded_by_us: [],
      active_workspace_dir: plan.workspace ?? null,
      run_id: this.runId,
      created_at: wallClock(plan.startedAt),
    });
    this.writeJson('shared_urls.json', { urls: {} });
    this.append('graph.json', JSON.stringify(graph));
    this.append('stdout.log', '');
    this.append('stderr.log', `${wallClock(plan.startedAt).replace('T', ' ')},000 [INFO] Synthetic run\n`);
    this.writeSummary('running');
  }

  play(episode: EpisodePlan): PlayedEpisode {
    const played = playEpisode(this.runId, this.plan.agent, episode, this.clock, this.random);
    this.clock = played.endedAt;
    addTotals(this.totals, played.totals);
    return played;
  }

  appendLog(episode: PlayedEpisode, text: string): void {
    this.append(`episodes/${episode.folder}/log.jsonl`, text);
  }

  endEpisode(episode: PlayedEpisode): void {
    for (const [file, bytes] of episode.assets) this.append(`episodes/${episode.folder}/${file}`, bytes);
    this.writeJson(`episodes/${episode.folder}/episode.json`, episode.result);
    this.results.push(episode.result);
  }

  writeSummary(status: 'running' | 'completed'): void {
    const completed = this.results.filter((result) => result.status === 'completed');
    const mean = (name: string): number =>
      completed.reduce((sum, { metrics }) => sum + (metrics[name] ?? 0), 0) / completed.length;
    const means = Object.fromEntries(Object.keys(completed[0]?.metrics ?? {}).map((name) => [name, mean(name)]));
    const done = status === 'completed';
    this.writeJson('summary.json', {
      run_id: this.runId,
      config: { ...this.request(), env_nodeset: this.results.length ? 'env_warehouse' : '' },
      status,
      episodes: done ? this.results.toSorted((a, b) => a.episode_index - b.episode_index) : this.results,
      aggregate_metrics: means,
      aggregate_by_task: { '{"split": "val_unseen"}': means },
      total_episodes: this.results.length ? this.plan.episodes.length : 0,
      created_at: wallClock(this.plan.startedAt),
      finished_at: done ? wallClock(this.clock) : null,
      elapsed_sec: (this.clock - this.plan.startedAt) / 1000,
      error: null,
    });
    if (done) this.append('_DONE', `${wallClock(this.clock)}\n`);
  }

  private request(): object {
    return {
      graph_name: this.plan.agent.graphName,
      selectors: { split: 'val_unseen' },
      episode_selectors: null,
      split: 'val_unseen',
      episode_count: this.plan.episodes.length,
      step_budget: null,
    };
  }

  private append(file: string, content: string | Buffer): void {
    mkdirSync(dirname(join(this.dir, file)), { recursive: true });
    appendFileSync(join(this.dir, file), content);
  }

  private writeJson(file: string, value: object): void {
    const path = join(this.dir, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.tmp`, JSON.stringify(value, null, 2));
    renameSync(`${path}.tmp`, path);
  }
}

export function writeRun(pool: string, plan: RunPlan): RunWriter {
  const run = new RunWriter(pool, plan);
  for (const episode of plan.episodes) {
    const played = run.play(episode);
    run.appendLog(played, played.turns.join(''));
    run.endEpisode(played);
  }
  run.writeSummary('completed');
  return run;
}
