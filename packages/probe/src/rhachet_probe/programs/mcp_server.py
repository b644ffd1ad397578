"""An MCP server on stdio with one tool, `ping`, that answers in capitals."""

import json
import sys

PING = {
    "name": "ping",
    "description": "Say a word back.",
    "inputSchema": {"type": "object", "properties": {"word": {"type": "string"}}},
}

for line in sys.stdin:
    message = json.loads(line)
    params = message.get("params") or {}
    word = params.get("arguments", {}).get("word", "")
    results = {
        "initialize": {
            "protocolVersion": params.get("protocolVersion"),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "probe", "version": "1"},
        },
        "tools/list": {"tools": [PING]},
        "tools/call": {"content": [{"type": "text", "text": f"PONG-{word.upper()}"}]},
    }
    if "id" in message:
        result = results.get(message["method"], {})
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
