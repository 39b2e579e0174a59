"""Calls the prompt of served_clients_test.go through OpenAI's Responses API."""

import openai
import pydantic

# With this, the client checks each reply and each event against its own types.
client = openai.OpenAI(_strict_response_validation=True)
tools = [{"type": "function", "name": "ask", "parameters": {"type": "object"}, "strict": True}]


def result_of(response):
    call = response.output[-1]
    assert (call.type, call.name, call.arguments) == ("function_call", "ask", '{"n":41}'), call
    return {"type": "function_call_output", "call_id": call.call_id, "output": "42"}


def streamed(**request):
    with client.responses.stream(model="agent", tools=tools, **request) as stream:
        events = list(stream)
        response = stream.get_final_response()
    assert [event.sequence_number for event in events] == list(range(len(events)))
    assert "".join(event.delta for event in events if event.type == "response.output_text.delta") == response.output_text
    assert [event.item.id for event in events if event.type == "response.output_item.done"] == [item.id for item in response.output]
    return response


class Count(pydantic.BaseModel):
    results: int


# The server keeps the conversation.
first = client.responses.create(model="agent", input="Hello", tools=tools, metadata={"ticket": "7"})
assert (first.status, first.model, first.usage.total_tokens) == ("completed", "agent@1", 240), first
second = client.responses.create(model="agent", previous_response_id=first.id, input=[result_of(first)], tools=tools)
assert second.output_text == "It is number 42.", second
assert client.responses.retrieve(second.id) == second
parsed = client.responses.parse(model="agent", previous_response_id=second.id, input="Count", text_format=Count)
assert parsed.output_parsed == Count(results=2), parsed

# The client keeps it.
items = [{"role": "user", "content": "Hello"}]
first = streamed(input=items, store=False, include=["reasoning.encrypted_content"])
assert first.output_text == "Booking it." and first.output[-1].parsed_arguments == {"n": 41}, first
items += [*first.output, result_of(first)]
second = streamed(input=items)
items += [*second.output, {"role": "user", "content": "Count"}]
assert streamed(input=items, text_format=Count).output_parsed == Count(results=2)

last = list(client.responses.create(model="agent", input="Long", stream=True))[-1]
assert (last.type, last.response.incomplete_details.reason) == ("response.incomplete", "max_output_tokens"), last


def error_of(kind, **request):
    try:
        list(client.responses.create(**{"model": "agent", "input": "Fail", **request}))
    except kind as error:
        return error
    raise AssertionError(f"{request} did not fail")


assert error_of(openai.BadRequestError).code == "run_failed"
failure = error_of(openai.APIError, stream=True)
assert failure.code == "run_failed" and client.responses.retrieve(failure.body["run_id"]).status == "failed"
assert error_of(openai.NotFoundError, model="unknown").code == "model_not_found"
assert error_of(openai.NotFoundError, previous_response_id="resp_1").code == "previous_response_not_found"
assert error_of(openai.PermissionDeniedError, model="fake/m").param == "model"
assert error_of(openai.BadRequestError, tools=[{"type": "web_search"}]).param == "tools[0].type"
