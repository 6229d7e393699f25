import Fastify from 'fastify';

const app = Fastify().get('/', (_, reply) => reply.code(304).send());
console.log(`listening at ${await app.listen({ host: '127.0.0.1', port: 0 })}`);
