"""A model server on loopback that follows a script. It speaks just enough of the APIs of Anthropic, OpenAI and Google."""

import json
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass
class Call:
    """A tool that the model calls. Input that is text goes to a tool without a schema."""

    tool: str
    input: Json | str
    namespace: str | None = None


class ModelServer(ThreadingHTTPServer):
    """Answers each request that offers tools with the script's next call, and then with a last word."""

    def __init__(self, script: list[Call]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.script = script
        # The first comes before any call, and each later one has the result of one more.
        self.requests: list[str] = []

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}"

    def next_call(self, body: str) -> Call | None:
        if '"tools"' not in body or '"tools":[]' in body:
            return None
        self.requests.append(body)
        step = len(self.requests) - 1
        return self.script[step] if step < len(self.script) else None


class Handler(BaseHTTPRequestHandler):
    """Any other request, such as one that takes this server for a proxy, gets an error."""

    server: ModelServer

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        path = self.path.split("?")[0]
        speakers = {"/v1/messages": anthropic, "/v1/responses": openai, ":streamGenerateContent": google}
        speaker = next((speaker for ending, speaker in speakers.items() if path.endswith(ending)), None)
        if speaker is None:
            self.send_error(404)
            return
        events = speaker(self.server.next_call(body), f"call_{len(self.server.requests)}")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


def anthropic(call: Call | None, number: str) -> list[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted", "content": [], "usage": usage}
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.input)}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai(call: Call | None, number: str) -> list[Json]:
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    if call and isinstance(call.input, str):
        item = {"type": "custom_tool_call", "call_id": number, "name": call.tool, "input": call.input}
    elif call:
        item = {"type": "function_call", "call_id": number, "name": call.tool, "arguments": json.dumps(call.input)}
        item |= {"namespace": call.namespace} if call.namespace else {}
    return [
        {"type": "response.created", "response": {"id": number}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": number}},
    ]


def google(call: Call | None, number: str) -> list[Json]:
    part = {"functionCall": {"id": number, "name": call.tool, "args": call.input}} if call else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]
