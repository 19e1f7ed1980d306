import { useQuery } from '@tanstack/react-query';
import { Plug } from 'lucide-react';
import { call } from '../data/client.ts';
import { EmptyState, Pending } from '../ui/display.tsx';
import { OfferBrowser, type Offer } from './offer-browser.tsx';
import type { ServerId, ServerRow } from './server-queries.ts';

async function listResources(id: ServerId) {
  const { resources, templates, warnings } = await call('servers.resources', id);
  const open = templates.map(({ uriTemplate: uri, name, title, ...template }): Offer => ({
    key: uri,
    title: title || name,
    description: template.description,
    inputs: template.variables.map((variable) => ({ name: variable })),
    fetch: (variables) => call('servers.readResource', { ...id, uri, variables }),
  }));
  const fixed = resources.map(({ uri, name, title, description }): Offer => ({
    key: uri,
    title: title || name,
    description,
    inputs: [],
    fetch: () => call('servers.readResource', { ...id, uri }),
  }));
  return { verb: 'Read', offers: [...open, ...fixed], warnings };
}

async function listPrompts(id: ServerId) {
  const { prompts, warnings } = await call('servers.prompts', id);
  const offers = prompts.map(({ name, title, description, arguments: inputs }): Offer => ({
    key: name,
    title: title || name,
    description,
    inputs: inputs ?? [],
    fetch: (values) => call('servers.getPrompt', { ...id, name, arguments: values }),
  }));
  return { verb: 'Get', offers, warnings };
}

const LISTS = { resources: listResources, prompts: listPrompts };

export function OffersTab({
  row: { id, status },
  noun,
}: {
  row: ServerRow;
  noun: keyof typeof LISTS;
}) {
  const { data, error, refetch } = useQuery({
    queryKey: ['server-offers', noun, id, status?.startedAt],
    queryFn: () => LISTS[noun](id),
    enabled: status?.state === 'connected',
    staleTime: 0,
    refetchOnWindowFocus: false,
  });
  if (status?.state !== 'connected' && status?.state !== 'connecting') {
    return <EmptyState icon={Plug} title={`Connect the server to see its ${noun}`} />;
  }
  if (!data || error) return <Pending error={error} />;
  return <OfferBrowser noun={noun} {...data} onRefresh={() => void refetch()} />;
}
