// The text of a sample's firings, read from the log when it is asked for.
import { fstatSync } from 'node:fs';
import { isObject, type Json, type JsonObject, listOf, objectOf, textOf } from '../../base/json.js';
import type { FiringText, MessagePart } from '../../model/records.js';
import { stampOf } from '../files.js';
import { Conversation } from './conversation.js';
import { type Entry, openLog, readSample, sampleBytes, withFile } from './log.js';
import { modernise, replyIn, resolved, type Sample } from './modern.js';

const ROLES = ['system', 'user', 'assistant', 'tool'];
/** The fields of an event that its row holds already, or that repeat another one. */
const BOOKKEEPING =
  /^(event|uuid|id|span_id|parent_id|timestamp|completed|working_\w+|pending|events|traceback_ansi|state)$/;

function contentParts(role: MessagePart['role'], content: Json | undefined): MessagePart[] {
  const plain = role === 'tool' ? 'tool_result' : 'text';
  return [content ?? []].flat().flatMap((it): MessagePart[] => {
    if (!isObject(it)) return it === '' ? [] : [{ role, kind: plain, text: String(it) }];
    if (it.type === 'image') return [{ role, kind: 'image', text: textOf(it.image) ?? '' }];
    if (it.type === 'tool_use') {
      return [
        { role, kind: 'tool_call', text: `${it.name} ${textOf(it.arguments)}` },
        { role: 'tool', kind: 'tool_result', text: textOf(it.error ?? it.result) ?? '' },
      ];
    }
    const reasons = it.type === 'reasoning';
    // Redacted reasoning is a block of cipher text.
    const text = textOf(
      reasons ? (it.redacted ? it.summary : it.reasoning || it.summary) : (it.text ?? `[${it.type}]`),
    );
    return text ? [{ role, kind: reasons ? 'reasoning' : plain, text }] : [];
  });
}

function partsOf(message: JsonObject): MessagePart[] {
  const role = (ROLES.includes(String(message.role)) ? message.role : 'user') as MessagePart['role'];
  const parts = contentParts(role, message.content);
  if (typeof message.reasoning === 'string') parts.unshift({ role, kind: 'reasoning', text: message.reasoning });
  const error = textOf(objectOf(message.error).message ?? message.tool_error);
  if (role === 'tool' && (error || !parts.length))
    parts.push({ role, kind: 'tool_result', text: error ? `Error: ${error}` : '' });
  for (const call of listOf(message.tool_calls).map(objectOf))
    parts.push({ role, kind: 'tool_call', text: `${call.function} ${textOf(call.arguments) ?? '{}'}` });
  return parts;
}

const present = (fields: Record<string, Json | undefined>): JsonObject =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => (value ?? null) !== null)) as JsonObject;

/** Parts as one text. An image is only named. */
const written = (parts: MessagePart[]): string =>
  parts.map(({ kind, text }) => (kind === 'image' ? '[image]' : text)).join('\n');

/** What a call was given beyond the call before it. */
function promptsOf(earlier: number, added: JsonObject[]): FiringText['inner_log'] {
  const [system, others] = [
    added.filter(({ role }) => role === 'system'),
    added.filter(({ role }) => role !== 'system'),
  ];
  const turns = others.map((it) => (earlier || others.length > 1 ? `${it.role}: ` : '') + written(partsOf(it)));
  return [
    { key: 'system_prompt', value: written(system.flatMap(partsOf)) },
    { key: 'rendered_prompt', value: [...(earlier ? [`[${earlier} earlier messages]`] : []), ...turns].join('\n\n') },
  ].filter(({ value }) => value);
}

function modelText(event: JsonObject, sample: Sample, conversation: Conversation): FiringText {
  const { earlier, added } = conversation.inputOf(event);
  const { model, role, config, tools, cache, retries, error, traceback } = event;
  const output = error ? {} : resolved(objectOf(event.output), sample.attachments);
  const reply = replyIn({ output });
  const [heard, said] = [conversation.unshown(added).flatMap(partsOf), partsOf({ role: 'assistant', ...reply })];
  if (reply.role) conversation.shown(reply);
  // The tools are described with the call that opens a conversation, and only named after that.
  const offered = earlier
    ? listOf(tools).map((tool) => objectOf(tool).name ?? null)
    : resolved(tools, sample.attachments);
  const [first, ...other_choices] = listOf(output.choices).map(objectOf);
  return {
    inputs: present({ model, role, tools: offered, config }),
    outputs: present({
      response: written(said.filter(({ kind }) => kind !== 'reasoning')) || null,
      reasoning: written(said.filter(({ kind }) => kind === 'reasoning')) || null,
      stop_reason: first?.stop_reason,
      other_choices: other_choices.length ? other_choices : null,
      usage: output.usage,
      ...{ cache, retries, error, traceback },
    }),
    inner_log: promptsOf(earlier, added),
    messages: [...heard, ...said],
  };
}

function toolText(event: JsonObject, sample: Sample, conversation: Conversation): FiringText {
  const { error, failed, pending, truncated, id, message_id } = event;
  const result = resolved(event.result, sample.attachments);
  const message = present({ role: 'tool', id: message_id, tool_call_id: id, content: result, error });
  // A tool that raised an exception, or was still running, gave the model nothing.
  const answered = error || !(failed || pending);
  if (answered) conversation.shown(message);
  return {
    inputs: resolved(objectOf(event.arguments), sample.attachments),
    outputs: present({
      result: answered && result !== '' ? result : null,
      error: objectOf(error).message,
      failed,
      truncated,
    }),
    messages: answered ? partsOf(message) : [],
  };
}

function otherText(event: JsonObject, { attachments }: Sample): FiringText {
  if (event.event === 'span_begin') return { outputs: present({ type: event.type }) };
  if (event.event === 'score') {
    const { value, history, ...verdict } = resolved(objectOf(event.score), attachments);
    return {
      inputs: present({ target: event.target }),
      target: [event.target ?? []].flat().join(' or '),
      outputs: present({ ...(isObject(value) ? value : { score: value }), ...verdict }),
    };
  }
  const fields = Object.fromEntries(Object.entries(event).filter(([name]) => !BOOKKEEPING.test(name)));
  if (event.event === 'state')
    fields.changes = listOf(event.changes).filter((it) => !/^\/(messages|output)\b/.test(String(objectOf(it).path)));
  if (isObject(event.error)) fields.error = present({ ...event.error, traceback_ansi: null });
  return { outputs: resolved(fields, attachments) };
}

/** Each message stands once, with the firing at which it first appears. What a grader was told and said is left out. */
function textsOf(sample: Sample): Map<number, FiringText> {
  const texts = new Map<number, FiringText>();
  const [agent, grader] = [new Conversation(sample), new Conversation(sample)];
  const scorers = new Set<Json | undefined>();
  let last: FiringText | undefined;
  for (const [seq, event] of sample.events.entries()) {
    if (event.event === 'span_begin' && /^scorers?$/.test(String(event.type))) scorers.add(event.id);
    if (event.event === 'span_end') {
      scorers.delete(event.id);
      continue;
    }
    const grading = scorers.size > 0 || event.role === 'grader';
    const read = event.event === 'model' ? modelText : event.event === 'tool' ? toolText : otherText;
    const text = read(event, sample, grading ? grader : agent);
    if (grading) text.messages = undefined;
    if (text.messages || !last) last = text;
    texts.set(seq, text);
  }
  // The conversation may end with messages that no model was given.
  const rest = agent.unshown(agent.inputOf({ input: sample.messages }).added);
  if (last) last.messages = [...(last.messages ?? []), ...rest.flatMap(partsOf)];
  return texts;
}

/** The viewer asks for one log's samples again and again, and a JSON log must be read through to find them. */
let lastListed: { stamp: number; entries: Map<string, Entry> } | undefined;

function entriesOf(path: string, file: number): Map<string, Entry> {
  const stamp = stampOf(path, fstatSync(file));
  if (lastListed?.stamp !== stamp)
    lastListed = { stamp, entries: new Map(openLog(path, file).samples.map((entry) => [entry.name, entry])) };
  return lastListed.entries;
}

/** The viewer asks for a sample again at each firing that is chosen, and a long one takes seconds to read. */
let lastRead: { entry: Entry; texts: Map<number, FiringText> } | undefined;
let forgetting: NodeJS.Timeout | undefined;
const REMEMBER_MS = 60_000;

function textsIn(file: number, entry: Entry): Map<number, FiringText> {
  if (lastRead?.entry !== entry) lastRead = { entry, texts: textsOf(modernise(readSample(file, entry))) };
  forgetting ??= setTimeout(() => {
    [lastRead, forgetting] = [undefined, undefined];
  }, REMEMBER_MS).unref();
  forgetting.refresh();
  return lastRead.texts;
}

/** The file is open only while this runs, as a query may stop asking for more at any time. */
function readOr<Result>(path: string, otherwise: Result, read: (file: number) => Result): Result {
  try {
    return withFile(path, read);
  } catch {
    // The log changed since it was loaded, and the next sync will report what is wrong with it.
    return otherwise;
  }
}

export function* unpack(path: string, names?: string[]): Generator<{ name: string; seq: number; text: FiringText }> {
  for (const name of names ?? readOr(path, [], (file) => [...entriesOf(path, file).keys()])) {
    const texts = readOr(path, undefined, (file) => {
      const entry = entriesOf(path, file).get(name);
      return entry && textsIn(file, entry);
    });
    for (const [seq, text] of texts ?? []) yield { name, seq, text };
  }
}

/** The words that this file puts into a sample's text. */
const ADDED_WORDS = Buffer.from('earlier messages, image, Error');

export const contents = (path: string, name: string): Buffer[] =>
  withFile(path, (file) => {
    const entry = entriesOf(path, file).get(name);
    return entry ? [ADDED_WORDS, sampleBytes(file, entry)] : [];
  });
