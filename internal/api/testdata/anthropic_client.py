"""Calls the prompt of served_clients_test.go through Anthropic's Messages API."""

import anthropic
import pydantic

# With this, the client checks each reply and each event against its own types.
client = anthropic.Anthropic(_strict_response_validation=True)
request = {"model": "agent", "max_tokens": 4096, "tools": [{"name": "ask", "input_schema": {"type": "object"}}]}


def created(messages):
    return client.messages.create(**request, messages=messages)


def streamed(messages):
    with client.beta.messages.stream(**request, messages=messages, betas=["context-management-2025-06-27"]) as stream:
        text = "".join(stream.text_stream)
        message = stream.get_final_message()
    assert text == message.content[0].text, message
    return message


class Count(pydantic.BaseModel):
    results: int


for send, user in [(created, "ann"), (streamed, "bob")]:
    request["metadata"] = {"user_id": user}
    messages = [{"role": "user", "content": "Hello"}]
    first = send(messages)
    call, usage = first.content[-1], first.usage
    assert (first.stop_reason, call.name, call.input) == ("tool_use", "ask", {"n": 41}), first
    assert (usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens, usage.output_tokens) == (200, 40), usage

    result = {"type": "tool_result", "tool_use_id": call.id, "content": "42", "cache_control": {"type": "ephemeral"}}
    messages += [{"role": "assistant", "content": first.content}, {"role": "user", "content": [result]}]
    second = send(messages)
    assert (second.stop_reason, second.content[0].text) == ("end_turn", "It is number 42."), second

    messages += [{"role": "assistant", "content": second.content}, {"role": "user", "content": "Count"}]
    assert client.messages.parse(**request, messages=messages, output_format=Count).parsed_output == Count(results=2)

assert streamed([{"role": "user", "content": "Long"}]).stop_reason == "max_tokens"
assert client.messages.count_tokens(model="agent", messages=messages).input_tokens > 0
assert [model.id for model in client.models.list(limit=1)] == ["agent", "weather"]
assert client.models.retrieve("agent@1").display_name == "agent@1"


def error_of(kind, sender=client, **changes):
    try:
        list(sender.messages.create(**{**request, "messages": [{"role": "user", "content": "Fail"}], **changes}))
    except kind as error:
        return anthropic.types.ErrorResponse.model_validate(error.body).error
    raise AssertionError(f"{changes} did not fail")


assert error_of(anthropic.BadRequestError).code == "run_failed"
assert error_of(anthropic.APIStatusError, stream=True).code == "run_failed"
assert error_of(anthropic.NotFoundError, model="unknown").type == "not_found_error"
assert error_of(anthropic.PermissionDeniedError, model="fake/m").type == "permission_error"
assert error_of(anthropic.AuthenticationError, client.with_options(api_key="wrong")).type == "authentication_error"
