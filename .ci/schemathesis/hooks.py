"""Puts real ids and names into most of Schemathesis's requests, so that they get past 404."""

import collections
import random
import re

import schemathesis
from schemathesis.core.failures import AcceptedNegativeData

import things

# The path parameters of each route, by the first pattern that its path has.
PATHS = {
    r"/runs/\{id\}/retry": lambda t: {"id": t.failed_run},
    r"/runs/\{id\}/(cancel|decisions|tool-results)": lambda t: {"id": t.waiting_run["id"]},
    r"/runs/": lambda t: {"id": t.completed_run, "other": t.waiting_run["id"]},
    r"/inbox/": lambda t: {"id": t.open_call},
    r"/prompts/": lambda t: {"ref": t.prompt, "label": "production"},
    r"/toolsets/|/mcp/": lambda t: {"ref": t.toolset, "toolset": t.toolset},
    r"/endpoints/": lambda t: {"ref": t.endpoint, "tool": "find", "change": latest_change("/endpoints/" + t.endpoint)},
    r"/tools/": lambda t: {"ref": t.tool, "change": latest_change("/tools/" + t.tool)},
    r"/gallery/": lambda t: {"id": things.get("/gallery")["items"][0]["id"]},
    r"/providers/": lambda t: {"ref": t.provider},
    r"/secrets/": lambda t: {"ref": t.secret},
    r"/pipelines/": lambda t: {"ref": t.pipeline},
    r"/batches/": lambda t: {"id": t.batch["id"]},
    r"/tasks/": lambda t: {"id": t.assignment["task_id"]},
    r"/assignments/": lambda t: {"id": t.assignment["id"]},
    r"/suites/": lambda t: {"ref": t.suite},
    r"/suite-checks/": lambda t: {"id": t.check},
    r"/projects/": lambda t: {"ref": t.project},
    r"/people/": lambda t: {"id": t.person["id"]},
    r"/invitations/": lambda t: {"id": t.invitation["id"]},
    r"/tokens/": lambda t: {"ref": t.token},
    r"/completions/": lambda t: {"id": t.completion},
    r"/models/": lambda t: {"model": t.prompt},
}

# The parameters that name something.
NAMES = {
    "project": lambda t: "default",
    "OpenAI-Project": lambda t: "default",
    "pipeline": lambda t: t.pipeline,
    "batch": lambda t: t.batch["id"],
    "wait": lambda t: "1s",
}

# A body that each operation takes, where chance would seldom find one.
BODIES = {
    "createProvider": lambda t: {"name": things.new_name(), "kind": "openai-chat", "base_url": things.BACKEND},
    "createEndpoint": lambda t: {"name": things.new_name(), "kind": "http", "spec": things.spec()},
    "createSecret": lambda t: {"name": things.new_name(), "value": "made-up value", "origins": [things.BACKEND]},
    "saveTool|checkTool": lambda t: things.tool(),
    "tryTool": lambda t: {"tool": things.tool()},
    "savePrompt|checkPrompt": lambda t: things.prompt(name="generated"),
    "saveToolset|checkToolset": lambda t: {"name": "generated", "tools": [things.tool()]},
    "checkModel|retryRun": lambda t: {"model": things.MODEL},
    "setLabel": lambda t: {"version": 1},
    "startRun": lambda t: {"prompt": things.prompt()},
    "addMessage": lambda t: {"content": "And now?"},
    "forkRun": lambda t: {"round": 1},
    "addDecisions": lambda t: {"decisions": [{"call_id": t.open_call, "approve": True}]},
    "addToolResults": lambda t: {"results": [{"call_id": t.open_call, "content": "found"}]},
    "answerOpenCall": lambda t: {"action": "deny", "reason": "No"},
    "answerOpenCalls": lambda t: {"action": "deny", "ids": [t.open_call]},
    "publishPipeline|checkPipeline": lambda t: things.pipeline(),
    "tryField": lambda t: {"pipeline": things.pipeline(), "field": "answer", "values": {"q": "Where?"}},
    "uploadRows|previewRows": lambda t: {"rows": [{"q": "Where?"}]},
    "regenerateField": lambda t: {"field": "answer", "search": "Where"},
    "saveDraft|submitAssignment": lambda t: {"fields": {"note": "Fine"}},
    "saveSuite": lambda t: things.suite(),
    "recordSuite": lambda t: {"name": things.new_name(), "runs": [t.completed_run]},
    "startSuiteCheck": lambda t: {"suite": t.suite},
    "createInvitation": lambda t: {"email": "new@example.com", "roles": [{"role": "viewer"}]},
    "createToken": lambda t: {"name": things.new_name()},
    "setRoles": lambda t: {"roles": [{"role": "viewer"}]},
    "previewInvitation": lambda t: {"token": t.invitation["token"]},
    "acceptInvitation": lambda t: {"token": t.invitation["token"], "name": "New", "password": things.PASSWORD},
    "signIn": lambda t: {"email": t.person["email"], "password": things.PASSWORD},
    "changePassword": lambda t: {"current_password": things.PASSWORD, "new_password": "another made-up password"},
    "createChatCompletion": lambda t: {"model": t.prompt, "messages": [{"role": "user", "content": "Find it"}]},
    "createResponse": lambda t: {"model": t.prompt, "input": "Find it"},
    "createMessage": lambda t: {"model": t.prompt, "messages": [{"role": "user", "content": "Find it"}]},
    "countMessageTokens": lambda t: {"model": t.prompt, "messages": [{"role": "user", "content": "Find it"}]},
}

things.start_backend()
things_of = collections.defaultdict(things.Things)  # by operation, so that none spoils another's
chance = random.Random(0)


def latest_change(path):
    return things.get(path + "/changes")["items"][0]["id"]


def lookup(table, matches, own):
    return next((make(own) for pattern, make in table.items() if matches(pattern)), {})


def graft(valid, generated):
    """Returns the valid value with a few parts of the generated one, at any depth."""
    if isinstance(valid, dict) and isinstance(generated, dict):
        taken = [key for key in generated if chance.random() < 0.3]
        return valid | {key: graft(valid.get(key), generated[key]) for key in taken}
    if isinstance(valid, list) and isinstance(generated, list) and generated:
        return [graft(valid[0], generated[0]), *valid[1:]]
    return generated


@schemathesis.hook
def before_call(_context, case, kwargs):
    operation = case.operation.definition.raw
    own = things_of[operation["operationId"]]
    if case.meta is None or case.meta.phase.name == "stateful" or chance.random() < 0.1:
        return  # a stateful test has the ids of its earlier steps
    real = lookup(PATHS, lambda pattern: re.search(pattern, case.path), own) if case.path_parameters else {}
    for name in real.keys() & (case.path_parameters or {}).keys():
        case.path_parameters[name] = real[name]
    for parameters in (case.query or {}, case.headers or {}):
        for name in [name for name in NAMES if isinstance(parameters.get(name), str)]:
            parameters[name] = NAMES[name](own)
    if case.meta.generation.mode.is_positive and case.media_type == "application/json":
        if valid := lookup(BODIES, lambda pattern: re.fullmatch(pattern, operation["operationId"]), own):
            case.body = graft(valid, case.body)


@schemathesis.hook
def after_call(_context, case, response):
    if case.method != "GET" and response.status_code < 300:  # it may have used its things up
        things_of.pop(case.operation.definition.raw["operationId"], None)


def has_null(value):
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return value is None or any(map(has_null, inner))


@schemathesis.hook
def filter_failure(_context, failure, case, _response):
    """Passes over the requests that break a schema and are meant to be accepted."""
    if not isinstance(failure, AcceptedNegativeData):
        return True
    operation, headers = case.operation.definition.raw["operationId"], case.headers or {}
    return not (
        has_null(case.body)  # which is as good as leaving a field out
        or "x-schemathesis-unknown-property" in headers  # any request has other headers
        or headers.get("Last-Event-ID") == ""  # which means none
        or operation in ("checkPipeline", "previewRows", "tryEndpointTool")  # whose answer is a body's faults
        or "positive test case" in failure.message  # an optional body was left out, which breaks nothing
    )
