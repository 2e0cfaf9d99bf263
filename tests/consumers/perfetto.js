// Usage: node perfetto.js FOLDER TRACE QUERY...
// Loads a trace into Perfetto's trace processor, and prints the one text that each query selects.
// FOLDER is a build of the Perfetto UI, with engine_bundle.js and trace_processor.wasm.
const fs = require('fs');
const vm = require('vm');

const [folder, trace, ...queries] = process.argv.slice(2);

// Numbers from Perfetto's trace_processor.proto.
const RPC = {message: 1, sequence: 1, method: 2, traceData: 101, queryArgs: 103};
const REPLY = {append: 201, query: 203};
const METHOD = {append: 1, finalize: 2, query: 3};
const RESULT = {error: 2, batch: 3, strings: 5};

function varint(number) {
    const bytes = [];
    for (; number > 127; number >>>= 7) bytes.push(number & 127 | 128);
    return Buffer.from([...bytes, number]);
}

const numberField = (id, number) => Buffer.concat([varint(id * 8), varint(number)]);
const bytesField = (id, bytes) => Buffer.concat([varint(id * 8 + 2), varint(bytes.length), bytes]);

// The values of one length-delimited field of a message. Replies have only those and varints.
function fields(message, id) {
    const found = [];
    let at = 0;
    const takeVarint = () => {
        let number = 0;
        for (let scale = 1; ; scale *= 128) {
            number += (message[at] & 127) * scale;
            if (message[at++] < 128) return number;
        }
    };
    while (at < message.length) {
        const key = takeVarint();
        const length = takeVarint();
        if (key % 8 !== 2) continue;
        if (key >> 3 === id) found.push(message.subarray(at, at + length));
        at += length;
    }
    return found;
}

// The bundle expects to be a web worker, which fetches its WebAssembly.
async function startEngine() {
    const source = fs.readFileSync(`${folder}/engine_bundle.js`, 'utf8')
        .replace('locateFile: (s) => s,', '$& wasmBinary,')
        .replace('new wasm_bridge_1.WasmBridge()', 'globalThis.bridge = $&');
    Object.assign(globalThis, {
        self: globalThis,
        location: {href: 'file:///'},
        importScripts() {},
        wasmBinary: fs.readFileSync(`${folder}/trace_processor.wasm`),
    });
    vm.runInThisContext(source);

    let replies = [];
    let sequence = 0;
    const port = {postMessage: (data) => replies.push(Buffer.from(data))};
    await globalThis.bridge.whenInitialized;
    await globalThis.bridge.initialize(port);
    return (method, replyId, ...body) => {
        replies = [];
        const head = [numberField(RPC.sequence, sequence++), numberField(RPC.method, method)];
        port.onmessage({data: bytesField(RPC.message, Buffer.concat([...head, ...body]))});
        const results = fields(Buffer.concat(replies), RPC.message).flatMap((reply) => fields(reply, replyId));
        for (const error of results.flatMap((result) => fields(result, RESULT.error)))
            if (error.length) throw new Error(String(error));
        return results;
    };
}

startEngine().then((call) => {
    call(METHOD.append, REPLY.append, bytesField(RPC.traceData, fs.readFileSync(trace)));
    call(METHOD.finalize);
    for (const query of queries) {
        const sql = bytesField(1, Buffer.from(`SELECT CAST((${query}) AS TEXT)`));
        const strings = call(METHOD.query, REPLY.query, bytesField(RPC.queryArgs, sql))
            .flatMap((result) => fields(result, RESULT.batch))
            .flatMap((batch) => fields(batch, RESULT.strings));
        console.log(String(Buffer.concat(strings)).replace(/\0$/, '') || 'NULL');
    }
});
