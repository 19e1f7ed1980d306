import { Server } from 'node:http';
import { Server as NetServer } from 'node:net';

// Left alone, the server takes a fixed port on every interface.
Server.prototype.listen = function (this: Server) {
  const port = Number(process.argv[2]);
  NetServer.prototype.listen.call(this, { host: '127.0.0.1', port }, () =>
    console.log(JSON.stringify(this.address())),
  );
  return this;
};

const entry = '@modelcontextprotocol/server-everything/dist/transports/streamableHttp.js';
await import(entry);
