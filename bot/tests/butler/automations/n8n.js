// A stand-in for n8n that runs a workflow file, with the Code node's own source.
// Usage: n8n.js WORKFLOW HOST PORT. It prints its port, and then each item that reaches "Your steps".
const assert = require('assert');
const [file, host, port] = process.argv.slice(2);
const workflow = JSON.parse(require('fs').readFileSync(file));
const AsyncFunction = (async () => {}).constructor;
const webhook = workflow.nodes.find((node) => node.type === 'n8n-nodes-base.webhook');
// Any other mode answers 200 before the check has run.
assert.equal(webhook.parameters.responseMode, 'responseNode');

let savedMemory = {};
const deduplicated = new Set();
const allowed = (name) => {
  assert((process.env.NODE_FUNCTION_ALLOW_BUILTIN || '').split(',').includes(name), `${name} is not allowed`);
  return require(name);
};
const environment = process.env.N8N_BLOCK_ENV_ACCESS_IN_NODE === 'false' ? process.env : null;
const evaluate = (value, item) => {
  const expression = /^=\{\{(.*)\}\}$/.exec(value);
  return expression ? new Function('$json', `return ${expression[1]}`)(item.json) : value;
};

async function run(request, body, response) {
  // As in n8n, a run works on a copy of the static data, which is saved when it ends.
  const memory = structuredClone(savedMemory);
  let item = { json: { headers: request.headers, webhookUrl: `http://localhost:5678${request.url}` } };
  if (webhook.parameters.options.rawBody && body.length > 0) item.binary = { data: {} };
  for (let node = webhook, output = 0; ; ) {
    const next = workflow.connections[node.name]?.main[output][0].node;
    if (!next) break;
    node = workflow.nodes.find(({ name }) => name === next);
    const { parameters } = node;
    output = 0;
    switch (node.type.replace('n8n-nodes-base.', '')) {
      case 'code': {
        const code = new AsyncFunction('require', '$input', '$env', '$getWorkflowStaticData', parameters.jsCode);
        const helpers = { getBinaryDataBuffer: async (index, name) => item.binary[name] && body };
        [item] = await code.call({ helpers }, allowed, { first: () => item }, environment, () => memory);
        break;
      }
      case 'if':
        output = evaluate(parameters.conditions.conditions[0].leftValue, item) === true ? 0 : 1;
        break;
      case 'removeDuplicates':
        output = deduplicated.has(evaluate(parameters.dedupeValue, item)) ? 1 : 0;
        deduplicated.add(evaluate(parameters.dedupeValue, item));
        break;
      case 'noOp':
        console.log(`ran ${JSON.stringify(item.json.data)}`);
        await new Promise((done) => setTimeout(done, item.json.data?.milliseconds ?? 0));
        break;
      case 'respondToWebhook':
        response.writeHead(evaluate(parameters.options.responseCode, item));
        response.end(evaluate(parameters.responseBody, item));
        console.log(`answered by ${node.name}`);
        break;
      default:
        assert.fail(`${node.type} has no stand-in`);
    }
  }
  savedMemory = memory;
}

const server = require('http').createServer(async (request, response) => {
  const body = Buffer.concat(await request.toArray());
  const isOurs = request.method === webhook.parameters.httpMethod && request.url === `/webhook/${webhook.parameters.path}`;
  if (!isOurs) return response.writeHead(404).end();
  await run(request, body, response).catch((error) => response.writeHead(500).end(String(error)));
});
server.listen(Number(port), host, () => console.log(server.address().port));
process.on('SIGTERM', () => process.exit());
