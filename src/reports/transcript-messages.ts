// Puts an episode's conversation together from its messages, faults, loose frames and spend.
import type { Row } from '../answer/answer.js';
import type { Message, TagEvidence } from '../answer/conversation.js';
import { faultOf } from '../answer/faults.js';
import { groupBy } from '../base/collections.js';
import type { Frame } from './frames.js';

/** A row of transcript/messages. A firing with only a fault, a position or a target has one row, with no kind. */
export type Part = Pick<Message, 'seq' | 'step' | 'node_id' | 'role'> & {
  kind: Message['kind'] | null;
  text: string | null;
  tool: string | null;
  arguments: string | null;
  error: string | null;
  llm_fault: string | null;
  position: number[] | null;
  target: string | null;
};

export type Spent = Pick<Message, 'seq' | 'running_tokens' | 'running_usd' | 'running_mark'>;

/** Calls that got no result are forgotten after this many later ones, so that the search for a call stays short. */
const OPEN_CALLS = 200;

/** Removes the call that a result answers: the first with its tool and arguments, else with its tool, else the first. */
function takeCall(open: Message[], result: Part): number | null {
  const at = [`${result.tool} ${result.arguments}`, `${result.tool} `]
    .map((start) => open.findIndex((call) => call.text.startsWith(start)))
    .find((index) => index >= 0);
  return open.splice(at ?? 0, 1)[0]?.n ?? null;
}

export function conversationOf(parts: Part[], frames: Frame[], spend: Spent[]): Message[] {
  const [messages, open]: [Message[], Message[]] = [[], []];
  const framesOf = groupBy(frames, (frame) => frame.seq);
  let spentAt = -1;

  for (const own of groupBy(parts, (part) => part.seq).values()) {
    const firing = own[0] as Part;
    const { seq, step, node_id } = firing;
    while ((spend[spentAt + 1]?.seq ?? Infinity) <= seq) spentAt++;
    const { running_tokens = null, running_usd = null, running_mark = null } = spend[spentAt] ?? {};
    const add = (role: Message['role'], kind: Message['kind'], text: string, call: number | null): Message => {
      const [n, failed] = [messages.length, kind === 'error' || (kind === 'tool_result' && firing.error !== null)];
      const spent = { running_tokens, running_usd, running_mark };
      messages.push({ n, seq, step, node_id, role, kind, text, call, failed, tags: [], ...spent });
      return messages[n] as Message;
    };

    let call: number | null = null;
    let errorIsTold = false;
    for (const part of own) {
      if (!part.kind) continue;
      if (part.kind === 'tool_result') call = takeCall(open, part);
      const message = add(part.role, part.kind, part.text ?? '', part.role === 'tool' ? call : null);
      if (part.kind === 'tool_call' && open.push(message) > OPEN_CALLS) open.shift();
      errorIsTold ||= message.failed && message.text.includes(String(firing.error));
    }
    for (const { path } of framesOf.get(seq) ?? []) add('tool', 'image', path, call);
    const fault = faultOf(firing as Row);
    if (fault && !errorIsTold) add(null, 'error', `${node_id}: ${fault.replace(/^ERROR: /, '')}`, call);
  }
  return messages;
}

/** Puts each tag on the last words or result of each firing that shows it, and failing those on the message before. */
export function markEvidence(messages: Message[], tags: TagEvidence[]): void {
  const bearerOf = (seq: number): Message | undefined =>
    messages.findLast((it) => it.seq === seq && it.role !== 'user' && it.kind !== 'image' && it.kind !== 'tool_call') ??
    messages.findLast((it) => it.seq <= seq);
  for (const { tag, seqs } of tags) for (const message of new Set(seqs.map(bearerOf))) message?.tags.push(tag);
}
