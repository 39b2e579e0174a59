"""Makes real things in the install, each in a state that lets most of its routes succeed."""

import itertools
import json
import os
import threading
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests

API = "http://127.0.0.1:7420/api/v1"
BACKEND = "http://127.0.0.1:7421"
MODEL = "demo/scripted"
PASSWORD = "made-up password"

admin = requests.Session()
admin.headers["Authorization"] = "Bearer " + os.environ["TOOLROOM_ADMIN_TOKEN"]
numbers = itertools.count()


class Backend(BaseHTTPRequestHandler):
    """Answers a tool's call, and a provider's request for its models."""

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"data": [{"id": "m"}]}')

    def do_POST(self):
        self.send_error(400)  # which fails a model's turn at once

    def log_message(self, *_):
        pass


def start_backend():
    threading.Thread(target=ThreadingHTTPServer(("127.0.0.1", 7421), Backend).serve_forever, daemon=True).start()


def send(method, path, **body):
    reply = admin.request(method, API + path, json=body or None)
    assert reply.ok, f"{method} {path}: {reply.text}"
    admin.cookies.clear()
    return reply.json()


def get(path):
    return send("GET", path)


def post(path, **body):
    return send("POST", path, **body)


def new_name():
    return f"thing{next(numbers)}"


def tool(name="find", description="Find an order", **more):
    schema = {"name": name, "description": description, "parameters": {"type": "object"}}
    return {"type": "function", "definition": {"schema": schema}, "request": {"method": "get", "url": BACKEND}, **more}


def prompt(**more):
    return {"model": MODEL, "messages": [{"role": "user", "content": "Find it"}], "tools": [tool()], **more}


def spec(summary="Find an order"):
    paths = {"/find": {"get": {"operationId": "find", "summary": summary}}}
    return json.dumps({"openapi": "3.1.0", "info": {"title": "Orders", "version": "1"}, "servers": [{"url": BACKEND}], "paths": paths})


def pipeline():
    fields = [
        {"name": "answer", "type": "long_text", "source": "llm", "prompt": prompt()},
        {"name": "note", "type": "short_text", "source": "input", "optional": True},
    ]
    nodes = [{"id": "draft", "kind": "subtask", "fields": fields, "next": "check"}, {"id": "check", "kind": "review"}]
    return {"name": new_name(), "inputs": [{"name": "q"}], "nodes": nodes}


def suite():
    case = {"name": "one", "recording": [{"tool": "find", "arguments": {}, "result": "found"}], "expect": {"rounds": 2}}
    return {"name": new_name(), "prompt": prompt(), "cases": [case]}


class Things:
    """One of everything, each made when it is first asked for."""

    @cached_property
    def project(self):
        return post("/projects", name=new_name())["id"]

    @cached_property
    def token(self):
        return post("/tokens", name=new_name())["id"]

    @cached_property
    def invitation(self):
        return post("/invitations", email=new_name() + "@example.com", roles=[{"role": "owner"}])

    @cached_property
    def browser(self):
        """The reply that has signed a person in."""
        link = Things().invitation
        return requests.post(API + "/invitations/accept", json={"token": link["token"], "name": "Owner", "password": PASSWORD})

    @cached_property
    def person(self):
        return self.browser.json()["person"]

    @cached_property
    def secret(self):
        return post("/secrets", name=new_name(), value="made-up value", origins=[BACKEND])["id"]

    @cached_property
    def provider(self):
        return post("/providers", name=new_name(), kind="openai-chat", base_url=BACKEND)["name"]

    @cached_property
    def endpoint(self):
        """One with a change that is held."""
        made = post("/endpoints", name=new_name(), kind="http", spec=spec(), hold_changes=True)
        return send("PATCH", "/endpoints/" + made["id"], spec=spec("Find any order"))["id"]

    @cached_property
    def tool(self):
        """One that has been edited."""
        name = post("/tools", **tool(new_name()))["name"]
        return post("/tools", **tool(name, "Find any order"))["name"]

    @cached_property
    def prompt(self):
        name = post("/prompts", **prompt(name=new_name()))["name"]
        send("PUT", f"/prompts/{name}/labels/production", version=1)
        return name

    @cached_property
    def toolset(self):
        return post("/toolsets", name=new_name(), tools=[tool()])["name"]

    @cached_property
    def completed_run(self):
        return post("/runs?wait=1m", prompt=self.prompt)["id"]

    @cached_property
    def failed_run(self):
        return post("/runs?wait=1m", prompt=prompt(model=self.provider + "/m"))["id"]

    @cached_property
    def waiting_run(self):
        return post("/runs?wait=1m", prompt=prompt(auto_tool_calls=False))

    @cached_property
    def open_call(self):
        return self.waiting_run["tool_calls"][0]["id"]

    @cached_property
    def completion(self):
        request = {"model": self.prompt, "messages": [{"role": "user", "content": "Find it"}]}
        return admin.post(API.replace("/api", "") + "/chat/completions", json=request).json()["id"]

    @cached_property
    def batch(self):
        """One whose task waits for a person."""
        return post(f"/pipelines/{post('/pipelines', **pipeline())['id']}/tasks?wait=1m", rows=[{"q": "Where is it?"}])

    @cached_property
    def pipeline(self):
        return self.batch["pipeline_id"]

    @cached_property
    def assignment(self):
        return post("/assignments/next?pipeline=" + self.pipeline)["assignment"]

    @cached_property
    def suite(self):
        return post("/suites", **suite())["name"]

    @cached_property
    def check(self):
        return post("/suite-checks?wait=1m", suite=self.suite)["id"]
