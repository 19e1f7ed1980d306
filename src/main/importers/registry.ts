import { bareMessagesFormat, conversationFormat } from './conversation/conversation-format.ts';
import { DIALECTS } from './conversation/dialects.ts';
import type { ImportFormat } from './format.ts';
import { atif } from './formats/atif.ts';
import { claudeCode } from './formats/claude-code.ts';
import { codex } from './formats/codex.ts';
import { httpExchanges } from './formats/http-exchanges.ts';
import { jaeger } from './formats/jaeger.ts';
import { langfuse } from './formats/langfuse.ts';
import { langGraphUpdates } from './formats/langgraph-updates.ts';
import { langSmith } from './formats/langsmith.ts';
import { loopscope } from './formats/loopscope.ts';
import { otlp } from './formats/otlp.ts';
import { reactText } from './formats/react-text.ts';
import { sdkSpans } from './formats/sdk-spans.ts';

/** A record goes to the first format that recognises it, so the looser ones come last. */
export const IMPORT_FORMATS: readonly ImportFormat[] = [
  loopscope,
  otlp,
  jaeger,
  sdkSpans,
  langSmith,
  langfuse,
  atif,
  claudeCode,
  codex,
  httpExchanges,
  ...DIALECTS.map((dialect) => conversationFormat(dialect, DIALECTS)),
  bareMessagesFormat(DIALECTS),
  langGraphUpdates,
  reactText,
];
