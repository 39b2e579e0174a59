"""Talks to the served prompts of served_clients_test.go, and prints what came of it."""

import json

import openai

client = openai.OpenAI()
tools = [{"type": "function", "function": {"name": "ask", "strict": True}}]
messages = [{"role": "user", "content": "Hello"}]
report = {"models": [model.id for model in client.models.list()], "texts": [], "tokens": []}

while True:
    with client.chat.completions.stream(
        model="agent", messages=messages, tools=tools, stream_options={"include_usage": True}
    ) as stream:
        report["texts"].append("".join(event.delta for event in stream if event.type == "content.delta"))
        completion = stream.get_final_completion()
    report["tokens"].append(completion.usage.total_tokens)
    message = completion.choices[0].message
    if not message.tool_calls:
        break
    messages.append(message)
    for call in message.tool_calls:
        messages.append({"role": "tool", "tool_call_id": call.id, "content": str(call.function.parsed_arguments["n"] + 1)})

# By default, the client does not check a reply against its own types.
openai.types.chat.ChatCompletion.model_validate(client.chat.completions.retrieve(completion.id).to_dict())

report["errors"] = []
for model, streamed in [("agent", False), ("agent", True), ("unknown", False)]:
    try:
        list(client.chat.completions.create(model=model, messages=[{"role": "user", "content": "Fail"}], stream=streamed))
    except openai.APIError as error:
        report["errors"].append(error.code)

print(json.dumps(report, separators=(",", ":")))
