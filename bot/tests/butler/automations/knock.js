// Sends one request to the stand-in n8n, signed with SECRET, and prints the status or "no route".
// Usage: knock.js HOST SECRET
const [host, secret] = process.argv.slice(2);
const body = JSON.stringify({ type: 'my_automation', data: { from: 'knock' } });
const [id, timestamp] = [`msg_${Math.random()}`, Math.floor(Date.now() / 1000)];
const key = Buffer.from(secret.replace('whsec_', ''), 'base64');
const mac = require('crypto').createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
const headers = { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': `v1,${mac}` };
const end = (outcome) => {
  console.log(outcome);
  process.exit();
};
const request = require('http').request(`http://${host}:5678/webhook/my_automation`, { method: 'POST', headers });
const noRoute = setTimeout(end, 2000, 'no route');
request.on('socket', (socket) => socket.on('connect', () => clearTimeout(noRoute)));
request.on('error', ({ code }) => end(code.endsWith('UNREACH') ? 'no route' : code));
request.on('response', ({ statusCode }) => end(statusCode)).end(body);
