// A run's graph, with each node's time, cost and errors on it.
import dagre from '@dagrejs/dagre';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Row } from '../../src/answer/answer.js';
import { cost, count, duration, plural, text } from '../../src/answer/cells.js';
import { px } from '../px.js';

const [WIDTH, HEIGHT] = [236, 48];

interface Point {
  x: number;
  y: number;
}

interface Layout {
  width: number;
  height: number;
  centres: Map<string, Point>;
  edges: { title: string; points: Point[] }[];
}

/** All the wires between two nodes are one edge. */
function layOut(ids: string[], wires: Row[]): Layout {
  const graph = new dagre.graphlib.Graph().setGraph({
    rankdir: 'TB',
    ranksep: 24,
    nodesep: 28,
    marginx: 4,
    marginy: 4,
  });
  for (const id of ids) graph.setNode(`n${id}`, { width: WIDTH, height: HEIGHT });
  for (const { source, source_port, target, target_port } of wires) {
    const [from, to] = [`n${source}`, `n${target}`];
    if (!graph.hasNode(from) || !graph.hasNode(to)) continue;
    graph.setEdge(from, to, { title: `${graph.edge(from, to)?.title ?? ''}${source_port} → ${target_port}\n` });
  }
  dagre.layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    centres: new Map(ids.map((id) => [id, graph.node(`n${id}`)])),
    edges: graph.edges().map((edge) => graph.edge(edge)),
  };
}

/** Straight at both ends, and rounded at each bend. */
function pathThrough(points: Point[]): string {
  const bends = points.slice(1, -1).map((point, at) => {
    const next = points[at + 2] as Point;
    const end = at === points.length - 3 ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
    return `Q${point.x},${point.y} ${end.x},${end.y}`;
  });
  return `M${points[0]?.x},${points[0]?.y} ${bends.join(' ')}`;
}

function summaryOf(node: Row): string {
  if (node.never_fired) return 'never fired';
  const faults = Number(node.errors) + Number(node.silent_calls);
  const parts = [
    `${count(node.firings)}×`,
    duration(node.total_ms),
    node.unpriced_calls !== null && cost(node),
    faults && plural(faults, 'error'),
  ];
  return node.firings ? parts.filter(Boolean).join(' · ') : 'not logged';
}

interface Props {
  nodes: Row[];
  wires: Row[];
  selected: string | undefined;
  onSelect(id: string): void;
}

export function Diagram({ nodes, wires, selected, onSelect }: Props): JSX.Element {
  const ids = nodes.map((node) => text(node.node_id));
  const { width, height, centres, edges } = useMemo(() => layOut(ids, wires), [JSON.stringify([ids, wires])]);
  const slowest = Math.max(...nodes.map((node) => Number(node.total_ms)));
  return (
    <div class="diagram" style={px({ width, height })}>
      <svg width={width} height={height} aria-hidden="true">
        <marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0,0 L8,4 L0,8 z" />
        </marker>
        {edges.map(({ title, points }) => (
          <path key={pathThrough(points)} class="wire" d={pathThrough(points)} marker-end="url(#arrow)">
            <title>{title}</title>
          </path>
        ))}
      </svg>
      {nodes.map((node) => {
        const id = text(node.node_id);
        const { x = 0, y = 0 } = centres.get(id) ?? {};
        return (
          <button
            type="button"
            key={id}
            class={node.never_fired ? 'idle warning' : node.errors || node.silent_calls ? 'fault' : ''}
            style={px({ left: x - WIDTH / 2, top: y - HEIGHT / 2, width: WIDTH, height: HEIGHT })}
            title={text(node.node_type)}
            aria-current={id === selected}
            onClick={() => onSelect(id)}
          >
            <b>{id}</b>
            <span>{summaryOf(node)}</span>
            <i style={{ width: `${(100 * Number(node.total_ms)) / slowest || 0}%` }} />
          </button>
        );
      })}
    </div>
  );
}
