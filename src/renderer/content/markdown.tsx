import { memo } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { clip } from '../../shared/text.ts';
import { CopyButton } from '../ui/button.tsx';
import { LongText } from './text-block.tsx';
import './markdown.css';

const PLUGINS = [remarkGfm];
const ADDRESS_LENGTH = 300;

const COMPONENTS: Components = {
  a: ({ href = '', children }) =>
    /^https?:\/\//i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    ) : (
      <span title={href}>{children}</span>
    ),
  img: ({ src = '', alt }) => (
    <span className="markdown-image" title="Loopscope never loads an image that a text points to.">
      Image{alt && ` “${alt}”`}: {clip(src, ADDRESS_LENGTH)}
    </span>
  ),
  table: ({ children }) => (
    <div className="markdown-table">
      <table>{children}</table>
    </div>
  ),
};

/** Addresses reach only the components above, which show them as they were written. */
const keepAddress = (address: string) => address;

/** Raw HTML stays text, no image is fetched, and only http and https addresses are links. */
export const Markdown = memo(function Markdown({
  text,
  lines = 200,
}: {
  text: string;
  lines?: number;
}) {
  return (
    <div className="markdown">
      <CopyButton floating="corner" text={text} label="Copy this text" />
      <LongText text={text} lines={lines}>
        {(shown) => (
          // Very deep nesting overflows the parser's stack.
          <ErrorBoundary resetKeys={[shown]} fallback={<p className="verbatim">{shown}</p>}>
            <ReactMarkdown
              remarkPlugins={PLUGINS}
              components={COMPONENTS}
              urlTransform={keepAddress}
            >
              {shown}
            </ReactMarkdown>
          </ErrorBoundary>
        )}
      </LongText>
    </div>
  );
});
