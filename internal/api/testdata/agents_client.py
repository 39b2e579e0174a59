"""Has OpenAI's Agents SDK, in its default mode, use the prompt of served_clients_test.go as its model."""

import asyncio

from agents import Agent, Runner, function_tool, set_tracing_disabled

set_tracing_disabled(True)  # or it would send traces to OpenAI


@function_tool
def ask(n: int) -> int:
    """Gives the next number."""
    return n + 1


async def main():
    agent = Agent(name="Clerk", instructions="Be brief.", model="agent", tools=[ask])

    first = await Runner.run(agent, "Hello")
    assert first.final_output == "It is number 42.", first.final_output
    second = await Runner.run(agent, first.to_input_list() + [{"role": "user", "content": "Count"}])
    assert second.final_output == '{"results": 2}', second.final_output

    streamed = Runner.run_streamed(agent, "Hello")
    steps = [event.name async for event in streamed.stream_events() if event.type == "run_item_stream_event"]
    assert sorted(steps) == ["message_output_created", "message_output_created", "tool_called", "tool_output"], steps
    assert streamed.final_output == "It is number 42.", streamed.final_output

    chained = await Runner.run(agent, "Hello", auto_previous_response_id=True)
    second = await Runner.run(agent, "Count", previous_response_id=chained.last_response_id)
    assert second.final_output == '{"results": 2}', second.final_output


asyncio.run(main())
