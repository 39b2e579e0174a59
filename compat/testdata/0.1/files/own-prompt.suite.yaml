name: own-prompt
prompt:
  model: demo/scripted
  settings:
    response_format:
      type: json_schema
      json_schema:
        name: verdict
        description: In the form of OpenAI's Chat API
        schema: {type: object, properties: {ok: {const: true}}, required: [ok]}
  messages: [{role: user, content: Is all well?}]
cases:
  - name: an exact answer
    expect:
      answer: {equals: '{"ok":true}', schema: {type: object, required: [ok]}}
