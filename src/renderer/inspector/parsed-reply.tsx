import type { Span } from '../../shared/trace/decision.ts';
import { LongText } from '../content/text-block.tsx';
import { CopyButton } from '../ui/button.tsx';
import { Section } from '../ui/display.tsx';
import { segmentsOf } from './reply-segments.ts';
import './parsed-reply.css';

const LINES = 80;

const ROLES: Record<Span['role'], string> = {
  reasoning: 'reasoning',
  thought: 'thought',
  action: 'tool',
  input: 'arguments',
  answer: 'answer',
  dropped: 'dropped',
  broken: 'parsing broke here',
};

export function ParsedReply({ text, spans }: { text: string; spans: readonly Span[] }) {
  const highlight = (shown: string) =>
    segmentsOf(shown, spans, shown === text).map(({ role, text: piece }, index) =>
      role === null ? (
        piece
      ) : (
        <mark key={index} data-role={role} title={ROLES[role]} data-blank={piece.trim() === ''}>
          {piece}
        </mark>
      ),
    );
  return (
    <Section
      title="How the reply was read"
      actions={<CopyButton text={text} label="Copy the reply" />}
    >
      <div className="well text-block">
        <LongText text={text} lines={LINES}>
          {(shown) => <div className="parsed-reply verbatim mono">{highlight(shown)}</div>}
        </LongText>
        {text === '' && <p className="absent">The reply has no text.</p>}
      </div>
      <ul className="reply-legend" aria-label="Legend">
        {[...new Set(spans.map(({ role }) => role))].map((role) => (
          <li key={role} data-role={role}>
            {ROLES[role]}
          </li>
        ))}
      </ul>
    </Section>
  );
}
