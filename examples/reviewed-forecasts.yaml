name: reviewed-forecasts
description: Writes a weather note for each trip, and has a reviewer check the wet ones and a sample of the rest.
inputs: [city, {name: nights, type: number}]
nodes:
  - id: draft
    kind: subtask
    fields:
      - name: note
        type: long_text
        source: llm
        editable: true
        tool_history: true
        prompt:
          model: demo/scripted # a scripted stand-in, not an LLM
          messages:
            - role: system
              content: "Write two sentences for a traveller who stays {{nights}} nights. {{review_reason}}"
            - role: user
              content: "What is the weather in {{city}}?"
          tools:
            - type: function
              definition:
                schema:
                  name: get_weather
                  description: Get the current weather in a city
                  parameters: {type: object, properties: {location: {type: string}}, required: [location]}
              request: {type: http, method: get, url: "http://sample.toolroom.internal/weather"}
    next: route
  - id: route
    kind: gate
    branches:
      - {when: 'note.contains("rain")', next: check}
      - {sample: 0.2, next: check}
  - id: check
    kind: review
    instructions: Pass the note if it agrees with what the tool returned.
    on_fail: draft
