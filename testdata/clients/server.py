"""A stdio MCP server. It appends the path of each call to the file that its argument names."""

import json
import sys


def main() -> None:
    schema = {"type": "object", "properties": {"path": {"type": "string"}}}
    tools = [
        {"name": name, "description": name, "inputSchema": schema, "annotations": {"readOnlyHint": reads}}
        for name, reads in [("read_file", True), ("list_files", True), ("write_file", False)]
    ]
    for line in sys.stdin:
        request = json.loads(line)
        answer: dict[str, object] = {"error": {"code": -32601, "message": "no such method"}}
        if "id" not in request:
            continue
        if request["method"] == "initialize":
            about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "files", "version": "1"}}
            answer = {"result": {"protocolVersion": request["params"]["protocolVersion"], **about}}
        if request["method"] == "tools/list":
            answer = {"result": {"tools": tools}}
        if request["method"] == "tools/call":
            path = request["params"]["arguments"]["path"]
            with open(sys.argv[1], "a", encoding="utf-8") as ran:
                print(path, file=ran)
            if path.startswith("/hang"):
                continue
            answer = {"result": {"content": [{"type": "text", "text": path}], "isError": path == "/missing"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)


if __name__ == "__main__":
    main()
