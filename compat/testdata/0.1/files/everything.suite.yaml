name: everything
description: Has each field of a suite.
prompt: weather@1
model: demo/scripted
repeat: 2
pass_rate: 0.5
cases:
  - name: a result
    variables: {city: Oslo}
    instruction: Answer in one sentence.
    recording:
      - tool: get_weather
        arguments: {location: Oslo}
        result: {celsius: 4, sky: rain}
        images: [{media_type: image/gif, data: R0lGODlhAQABAAAAACw=}]
    expect:
      calls: [{tool: get_weather, arguments: {location: Oslo}}]
      in_order: true
      only: true
      not_called: [book_room]
      rounds: 1
      max_cost_usd: 0.01
      answer: {contains: [rain], pattern: "celsius.*4", cel: "rounds == 1"}
  - name: a conversation
    variables: {city: Oslo}
    messages:
      - {role: assistant, content: Which Oslo?}
      - {role: user, content: What is the weather in Bergen?}
    follow_ups: [What is the weather in Lima?]
    recording:
      - {tool: get_weather, arguments: {location: Bergen}, edit: {location: Bergen sentrum}, result: fog}
      - {tool: get_weather, arguments: {location: Lima}, error: HTTP 503 Service Unavailable}
    expect:
      calls: [{tool: get_weather, including: {location: Lima}}]
      max_rounds: 2
