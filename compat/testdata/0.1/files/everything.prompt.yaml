name: everything
description: Has each field of a prompt.
model: demo/scripted
settings:
  stream: false
  temperature: 0.2
  top_p: 0.9
  max_tokens: 1024
  stop: [END, STOP]
  seed: 7
  reasoning: {budget_tokens: 512}
  response_format:
    type: json_schema
    name: forecast
    strict: true
    schema: {type: object, properties: {answer: {type: string}}, required: [answer]}
tool_choice: {name: get_weather}
auto_tool_calls: true
max_tool_rounds: 3
messages:
  - {role: system, content: Answer briefly.}
  - role: user
    content:
      - {type: text, text: What is the weather in this place?}
      - {type: image, url: "data:image/gif;base64,R0lGODlhAQABAAAAACw=", detail: low}
      - {type: pdf, data: JVBERi0xLjQK, media_type: application/pdf, name: trip.pdf}
  - role: assistant
    reasoning: The picture is of Lima.
    tool_calls: [{id: example, name: get_weather, arguments: {location: Lima}}]
  - {role: tool, tool_call_id: example, content: HTTP 503 Service Unavailable, is_error: true}
  - {role: assistant, content: I could not find out.}
  - {role: user, content: "What is the weather in {{city}}?"}
tools:
  - link: lookup_order
  - type: function
    definition:
      schema:
        name: get_weather
        description: Get the current weather in a city
        strict: true
        parameters: {type: object, properties: {location: {type: string}}, required: [location]}
    request:
      type: http
      method: get
      url: http://sample.toolroom.internal/weather
      headers: {Authorization: "Bearer {{secrets.WEATHER_KEY}}"}
      query: {units: metric}
      retry: {maxAttempts: 2, initialDelay: 10, exponentialFactor: 1.5}
    timeout_ms: 20000
  - type: function
    definition:
      schema: {name: book_room, description: Book a room}
    request: {method: POST, url: "http://sample.toolroom.internal/rooms"}
    read_only: false
    idempotent: true
    approval: true
bindings:
  - max_tool_rounds: 8
    endpoints:
      - endpoint: forecasts
        tools: [getForecast]
        approval: writes
        fixed: {location: "{{city}}"}
