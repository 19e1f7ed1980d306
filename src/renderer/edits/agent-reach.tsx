import type { Agent } from '../../shared/agent/agent.ts';
import { reachOf } from '../../shared/agent/recorded-agent.ts';
import './agent-reach.css';

/** Every address that the agent contacts and every command that it starts, never shortened. */
export function AgentReach({ agent }: { agent: Agent }) {
  return (
    <ul className="well agent-reach" aria-label="Addresses and commands">
      {reachOf(agent).map(({ name, verb, target, details }, index) => (
        <li key={index}>
          <b>{name}</b>
          <div>
            <span className="muted">{verb}</span> <code>{target}</code>
            {details.map((detail) => (
              <p key={detail} className="muted">
                {detail}
              </p>
            ))}
          </div>
        </li>
      ))}
    </ul>
  );
}
