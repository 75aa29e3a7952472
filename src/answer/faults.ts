import type { Row } from './answer.js';

const LLM_FAULTS: Record<string, string> = {
  'no-profile': 'NO LLM PROFILE: the model was never called',
  'no-usage': 'LLM FAILED SILENTLY: the call logged no usage',
  'empty-reply': 'LLM FAILED SILENTLY: the reply was empty',
};

/** What went wrong in a firing, if anything did. An empty error is an error too. */
export function faultOf({ error, llm_fault }: Row): string | undefined {
  return typeof error === 'string' ? `ERROR: ${error || '(empty message)'}` : LLM_FAULTS[String(llm_fault)];
}
