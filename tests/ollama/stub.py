"""A server on loopback that speaks Ollama's and OpenAI's protocols, to inject faults and test our guards."""

import json
import re
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PATIENCE_SECONDS = 60
HANG = object()
TRICKLE = object()


@dataclass
class Raw:
    """A whole HTTP response. Any other reply is the message's content."""

    status: int
    body: str = '{"error": "too many requests"}'
    headers: dict = field(default_factory=dict)


def _text(content):
    return content if isinstance(content, str) else json.dumps(content)


def completion(content, finish_reason="stop", **more):
    choice = {"message": {"role": "assistant", "content": _text(content)}, "finish_reason": finish_reason}
    return Raw(200, json.dumps({"choices": [choice], **more}))


def error(status, message, **headers):
    return Raw(status, json.dumps({"error": {"message": message}}), headers)


def chat(content, **more):
    text = _text(content)
    return Raw(200, json.dumps({"message": {"role": "assistant", "content": text}, "done": True, **more}))


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as bound:
        return f"127.0.0.1:{bound.getsockname()[1]}"


def statement(entity, text, quote, **more):
    return {"entity": entity, "text": text, "quote": quote, "category": "event", **more}


def passage_of(prompt):
    return prompt.rpartition("\nPassage:\n")[2]


def mendings(prompt):
    found = re.finditer(r"(\w+) (mended the \w+)", passage_of(prompt))
    return {"statements": [statement(match[1], match[2], match[0]) for match in found]}


def verdicts(relation, certainty="high"):
    def reply(prompt):
        numbers = re.findall(r"(?m)^(\d+)\. ", prompt)
        said = {"reason": "so it seems", "relation": relation, "certainty": certainty}
        return {"verdicts": [{"pair": int(number), **said} for number in numbers]}

    return reply


def citing(quote, answer, **more):
    """An answer that cites the first item that has the quote."""

    def reply(prompt):
        item = re.search(rf"(?m)^\[(\d+)\] .*{re.escape(quote)}", prompt)[1]
        return {"citations": [{"item": int(item), "quote": quote}], "answer": answer, **more}

    return reply


def in_turn(*replies):
    """The last is repeated."""
    waiting = list(replies)

    def reply(prompt):
        this = waiting.pop(0) if waiting[1:] else waiting[0]
        return this(prompt) if callable(this) else this

    return reply


def match(key, **more):
    return {"reason": "so it seems", "match": key, "certainty": "high", "synopsis": None, **more}


class Stub(ThreadingHTTPServer):
    """Set a task's attribute, such as `scenes`, to a reply or to a function of the prompt."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.requests = []
        # What /api/show says of any model.
        self.show = Raw(200, "{}")
        # By path. Any other gets a 404.
        self.lists = {
            "/api/tags": Raw(200, '{"models": [{"model": "stub:latest"}]}'),
            "/v1/models": Raw(200, '{"data": [{"id": "stub"}]}'),
        }
        # The Authorization header of each request of any kind.
        self.logins = []
        self.hanging = threading.Event()
        self.closing = threading.Event()
        self.scenes = mendings
        self.continuity = {"slips": []}
        self.entities = match("new")
        self.facts = verdicts("compatible")
        self.answers = {}
        # If set, it is the reply whatever the task.
        self.every_chat = None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def prompts(self, task=None):
        return [r["messages"][0]["content"] for r in self.requests if task in (None, task_of(r))]

    def reply_to(self, request):
        self.requests.append(request)
        reply = self.every_chat or getattr(self, task_of(request))
        return reply(request["messages"][0]["content"]) if callable(reply) else reply


def task_of(request):
    tasks = {
        "SceneReply": "scenes",
        "ContinuityReply": "continuity",
        "EntityReply": "entities",
        "FactsReply": "facts",
        "AnswerReply": "answers",
    }
    return tasks[(request.get("format") or request["response_format"]["json_schema"]["schema"])["title"]]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.logins.append(self.headers["Authorization"])
        self.send(self.server.lists.get(self.path, Raw(404)))

    def do_POST(self):
        self.server.logins.append(self.headers["Authorization"])
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        wrap = {"/api/chat": chat, "/v1/chat/completions": completion}.get(self.path)
        if wrap:
            reply = self.server.reply_to(request)
        else:
            reply = self.server.show if self.path == "/api/show" else Raw(404)
        with suppress(ConnectionError):
            if reply is HANG:
                self.server.hanging.set()
                self.server.closing.wait(PATIENCE_SECONDS)
            elif reply is TRICKLE:
                self.send(Raw(200, ""))
                while not self.server.closing.wait(0.02):
                    self.wfile.write(b" ")
            else:
                self.send(reply if isinstance(reply, Raw) else wrap(reply))

    def send(self, raw):
        self.send_response(raw.status)
        for name, value in raw.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(raw.body.encode())

    def log_message(self, *_):
        pass
