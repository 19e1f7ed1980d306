export interface ModelPreset {
  id: string;
  label: string;
  baseUrl: string;
  /** Absent for a server that needs no key. */
  apiKeyEnv?: string;
  /** What most often goes wrong with this server, and what to do about it. */
  hint: string;
}

export const MODEL_PRESETS: readonly ModelPreset[] = [
  {
    id: 'openai',
    label: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    apiKeyEnv: 'OPENAI_API_KEY',
    hint: 'GPT-5.4 and later take tools here only with reasoning_effort set to "none", and some take none. The two text formats send no tools parameter.',
  },
  {
    id: 'ollama',
    label: 'Ollama',
    baseUrl: 'http://127.0.0.1:11434/v1',
    hint: 'The context can be as short as 4,096 tokens. With many tools, raise OLLAMA_CONTEXT_LENGTH.',
  },
  {
    id: 'lm-studio',
    label: 'LM Studio',
    baseUrl: 'http://127.0.0.1:1234/v1',
    hint: 'Load a model and start the local server in LM Studio first.',
  },
  {
    id: 'llama-cpp',
    label: 'llama.cpp',
    baseUrl: 'http://127.0.0.1:8080/v1',
    hint: 'Native tool calling needs a chat template with tools. Start an older llama-server with --jinja.',
  },
  {
    id: 'vllm',
    label: 'vLLM',
    baseUrl: 'http://127.0.0.1:8000/v1',
    hint: 'For native tool calling, start vLLM with --enable-auto-tool-choice and --tool-call-parser.',
  },
  {
    id: 'openrouter',
    label: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    apiKeyEnv: 'OPENROUTER_API_KEY',
    hint: 'Name the model as maker/model. For native tool calling, choose one that supports tools.',
  },
];
