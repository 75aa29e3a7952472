// The design of a synthetic agent, and the graph that AgentCanvas would save for it.

export const MODELS = {
  'gpt-4o-mini': { reported: 'gpt-4o-mini-2024-07-18', input: 0.15, cached: 0.075, output: 0.6 },
  'gpt-4o': { reported: 'gpt-4o-2024-08-06', input: 2.5, cached: 1.25, output: 10 },
} as const;

export type Model = keyof typeof MODELS;

export interface Agent {
  graphName: string;
  /** Without a model the planner is a scripted policy, and the log's lines are short. */
  model?: Model;
  rules?: string;
  temperature?: number;
  /** How many scouts the `scouts` node fans out to on each turn. */
  scouts?: number;
  /** The wire into the env leaves a port that does not exist, so the loop never closes. */
  miswired?: boolean;
  /** Characters of scene description carried through the ports, to make lines heavy. */
  padding?: number;
  stepBudget: number;
}

export const SYSTEM_PROMPT = 'You drive a stock-picking robot.';
export const BASIC_RULES = 'Follow the picker’s note. Answer with a reason, then ACTION: and a bearing or STOP.';

export const NODES = {
  reset: ['env_warehouse__reset', 'Reset'],
  loop_in: ['iterIn', 'Loop start'],
  scouts: ['picker__scouts', 'Scouts'],
  planner: ['llmCall', 'Planner'],
  parse: ['picker__parse', 'Parse action'],
  move: ['env_warehouse__step', 'Move'],
  loop_out: ['iterOut', 'Loop end'],
  evaluate: ['env_warehouse__evaluate', 'Evaluate'],
  verdict: ['graphOut', 'metrics'],
} as const;

export type NodeId = keyof typeof NODES;

export const nodeType = (agent: Agent, id: NodeId): string =>
  id === 'planner' && !agent.model ? 'picker__policy' : NODES[id][0];

export const template = (agent: Agent): string =>
  `${agent.rules ?? BASIC_RULES}\n\nNote: {instruction}\n${agent.scouts ? 'Scouts: {advice}\n' : ''}You see: {view}`;

export function graphOf(agent: Agent): object {
  const configs: Partial<Record<NodeId, object>> = {
    loop_in: { version: 3, pairedWith: 'loop_out' },
    loop_out: { pairedWith: 'loop_in' },
    scouts: { count: agent.scouts, profile: 'gpt-4o-mini' },
    planner: agent.model && {
      profile: agent.model,
      temperature: agent.temperature ?? 0.7,
      system_prompt: SYSTEM_PROMPT,
      template: template(agent),
    },
    verdict: { portName: 'metrics', wireType: 'ANY' },
  };
  const wires = [
    'reset.instruction loop_in.init_instruction',
    'reset.view loop_in.init_view',
    'loop_in.init_instruction planner.instruction',
    'loop_in.view planner.view',
    ...(agent.scouts ? ['loop_in.view scouts.view', 'scouts.advice planner.advice'] : []),
    'planner.response parse.response',
    `parse.${agent.miswired ? 'act' : 'action'} move.action`,
    'move.view loop_out.view',
    'move.terminated loop_out.stop',
    'loop_out.final_stop evaluate.trigger',
    'evaluate.metrics verdict.value',
  ];
  const ids = (Object.keys(NODES) as NodeId[]).filter((id) => id !== 'scouts' || agent.scouts);
  return {
    name: 'Warehouse picker',
    description: 'A synthetic agent.',
    nodes: ids.map((id, at) => ({
      id,
      type: nodeType(agent, id),
      label: NODES[id][1],
      position: { x: at * 220, y: 100 },
      config: configs[id] ?? {},
    })),
    edges: wires.map((wire, at) => {
      const [source, sourceHandle, target, targetHandle] = wire.split(/[ .]/);
      return { id: `e${at}`, source, target, sourceHandle, targetHandle };
    }),
    step_budget: agent.stepBudget,
    eval_graph: true,
  };
}
