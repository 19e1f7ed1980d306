import { z } from 'zod';

// zod probes for `eval` as it builds a schema, which the page's CSP reports as a violation.
z.config({ jitless: true });
