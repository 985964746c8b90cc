"""A tool loop that knows nothing of the gate. Its tool's result is its first argument."""

import sys

import openai

client, question = openai.OpenAI(), "How was the day at the port?"


def chat(messages):
    if "stream" in sys.argv:
        with client.chat.completions.stream(model="m", messages=messages) as stream:
            reply = stream.get_final_completion().choices[0].message
    else:
        reply = client.chat.completions.create(model="m", messages=messages).choices[0].message
    if not reply.tool_calls:
        return reply.content
    return chat([*messages, reply, {"role": "tool", "tool_call_id": reply.tool_calls[0].id, "content": sys.argv[1]}])


def respond(**request):
    reply = client.responses.create(model="m", stream="stream" in sys.argv, **request)
    reply = list(reply)[-1].response if "stream" in sys.argv else reply
    if reply.output_text:
        return reply.output_text
    result = {"type": "function_call_output", "call_id": reply.output[0].call_id, "output": sys.argv[1]}
    return respond(input=[result], previous_response_id=reply.id)


print(respond(input=question) if "responses" in sys.argv else chat([{"role": "user", "content": question}]))
