import { useState } from 'react';
import type { Upstream } from '../../shared/proxy/settings.ts';
import { Pending } from '../ui/display.tsx';
import { FormPart } from '../ui/form-part.tsx';
import { EditsSwitch } from './edits-switch.tsx';
import { Snippets, variableForms } from './parts.tsx';
import { proxyUrl, useProxyState } from './proxy-state.ts';
import { HoldSwitch, ReplaySwitch } from './switches.tsx';
import { NewUpstream, UpstreamList } from './upstreams.tsx';

/** Anthropic's clients add `/v1` themselves, so its base URL is the one that lacks it. */
const speaksAnthropic = ({ name, url }: Upstream) =>
  /anthropic|claude/i.test(name + url) && !/\/v1\/?$/.test(url);

function formsFor(upstream: Upstream): Record<string, string> {
  const url = proxyUrl(upstream.name);
  const maker = speaksAnthropic(upstream) ? 'Anthropic' : 'OpenAI';
  const sdkUrl = maker === 'Anthropic' ? `${url}/v1` : url;
  return {
    ...variableForms({ [`${maker.toUpperCase()}_BASE_URL`]: url }),
    Python: `client = ${maker}(base_url="${url}")`,
    LangChain: `model = Chat${maker}(model="...", base_url="${url}")`,
    'AI SDK': `const ${maker.toLowerCase()} = create${maker}({ baseURL: '${sdkUrl}' });`,
  };
}

export function ProxySetup() {
  const { data: state, error } = useProxyState({ polls: true });
  const [chosen, setChosen] = useState('');
  if (!state) return <Pending error={error} />;
  const { upstreams } = state;
  const upstream = upstreams.find(({ name }) => name === chosen) ?? upstreams[0];
  return (
    <>
      <FormPart
        title="Upstreams"
        hint="The model servers that calls may go to. Keys pass through, and are never stored."
      >
        {upstream && (
          <UpstreamList upstreams={upstreams} chosen={upstream.name} onChoose={setChosen} />
        )}
        <NewUpstream upstreams={upstreams} onAdded={setChosen} />
      </FormPart>
      <FormPart
        title="Point your agent here"
        hint="One setting. Its code and its key stay as they are."
      >
        {upstream ? (
          <Snippets label="the agent's setting" forms={formsFor(upstream)} />
        ) : (
          <p className="connect-empty">Add an upstream, and its address appears here.</p>
        )}
      </FormPart>
      <EditsSwitch state={state} />
      <HoldSwitch state={state} />
      <ReplaySwitch state={state} />
    </>
  );
}
