"""A tool loop that knows nothing of the gate. Its tool's result is its first argument."""

import sys

import anthropic

client, messages = anthropic.Anthropic(), [{"role": "user", "content": "How was the day at the port?"}]
tools = [{"name": "port_log", "input_schema": {"type": "object"}}]
while True:
    request = {"model": "m", "max_tokens": 100, "messages": messages, "tools": tools}
    if "stream" in sys.argv:
        with client.messages.stream(**request) as stream:
            reply = stream.get_final_message()
    else:
        reply = client.messages.create(**request)
    if reply.stop_reason != "tool_use":
        print(reply.content[0].text)
        break
    result = {"type": "tool_result", "tool_use_id": reply.content[0].id, "content": sys.argv[1]}
    messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": [result]}]
