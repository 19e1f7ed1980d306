import { FolderOpen } from 'lucide-react';
import { chooseTraceFiles } from '../import/choose-files.ts';
import { Button } from '../ui/button.tsx';
import { FormPart } from '../ui/form-part.tsx';
import { Snippet, Snippets, variableForms } from './parts.tsx';

const TAP_CONFIG = `{
  "mcpServers": {
    "my-server": {
      "command": "loopscope",
      "args": ["tap", "--", "node", "server.js"]
    }
  }
}`;

const openInference = (
  origin: string,
) => `from openinference.instrumentation.langchain import LangChainInstrumentor
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
exporter = OTLPSpanExporter("${origin}/v1/traces")
provider.add_span_processor(BatchSpanProcessor(exporter))
LangChainInstrumentor().instrument(tracer_provider=provider)`;

export function RecordSetup() {
  return (
    <>
      <FormPart title="Run your agent" hint="It works with this app open or closed.">
        <Snippet label="the record command" text="loopscope record -- python agent.py" />
        <p className="field-hint">
          The command gets its own <code>OPENAI_BASE_URL</code> and <code>ANTHROPIC_BASE_URL</code>.
          Its calls go where those pointed before, else to your upstreams named <code>openai</code>{' '}
          and <code>anthropic</code>, else to the two providers. Its output and exit status pass
          through, and the link to its trace is printed last.
        </p>
      </FormPart>
      <FormPart title="With edits" hint="The model sees the descriptions in the file.">
        <Snippet
          label="recording with edits"
          text="loopscope record --edits edits.json -- python agent.py"
        />
      </FormPart>
      <FormPart title="Offline" hint="A trace answers in the model's place. No key is needed.">
        <Snippet
          label="answering from a trace"
          text="loopscope record --replay TRACE_ID -- python agent.py"
        />
      </FormPart>
    </>
  );
}

export function TapSetup() {
  return (
    <>
      <FormPart
        title="Wrap the server"
        hint="Put the tap before the command that starts your server."
      >
        <Snippets
          label="the tap's set-up"
          forms={{
            Command: 'loopscope tap -- node server.js',
            'Client config': TAP_CONFIG,
            'HTTP server': 'loopscope tap --url https://example.com/mcp',
          }}
        />
        <p className="field-hint">
          Frames pass unchanged, with this app open or closed. Restart the client after you change
          its config.
        </p>
      </FormPart>
      <FormPart title="With edits" hint="The client sees the descriptions in the file.">
        <Snippet
          label="a tap with edits"
          text="loopscope tap --edits edits.json -- node server.js"
        />
      </FormPart>
    </>
  );
}

export function OtlpSetup() {
  const variables = variableForms({
    OTEL_EXPORTER_OTLP_ENDPOINT: location.origin,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/protobuf',
    OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true',
  });
  return (
    <FormPart
      title="Point the exporter here"
      hint="OTLP over HTTP, as protobuf or JSON. No token is needed."
    >
      <Snippets
        label="the exporter's set-up"
        forms={{ ...variables, LangGraph: openInference(location.origin) }}
      />
      <p className="field-hint">
        Loopscope reads the attributes of OTel GenAI, OpenInference, OpenLLMetry and the Vercel AI
        SDK. Many libraries leave the messages out of their spans until you turn content on.
      </p>
    </FormPart>
  );
}

export function ImportSetup() {
  return (
    <>
      <FormPart title="In the app" hint="The format is detected from the content.">
        <div className="row">
          <Button variant="primary" icon={FolderOpen} onClick={chooseTraceFiles}>
            Choose files…
          </Button>
          <span className="muted">or drop them on this window, or paste their text</span>
        </div>
        <p className="field-hint">
          OpenAI and Anthropic messages, OTLP JSON, LangChain messages and logs, LangSmith and
          Langfuse exports, Claude Code and Codex logs, ATIF, and ReAct text.
        </p>
      </FormPart>
      <FormPart title="From a terminal" hint="Importing a file twice adds nothing.">
        <Snippet label="the import command" text="loopscope import run.jsonl" />
      </FormPart>
    </>
  );
}
