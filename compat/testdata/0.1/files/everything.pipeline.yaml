name: everything
description: Has each field of a pipeline, and each type.
inputs:
  - city
  - {name: nights, type: number}
  - {name: guest, type: text, optional: true}
  - {name: paid, type: boolean, optional: true}
  - {name: arrival, type: datetime, optional: true}
  - {name: wishes, type: json, optional: true}
nodes:
  - id: draft
    kind: subtask
    title: Draft
    position: {x: 40, y: 80}
    fields:
      - {name: forecast, label: Forecast, type: long_text, source: llm, prompt: weather@1, editable: true, tool_history: true}
      - name: advice
        type: json
        source: llm
        schema: &advice {type: object, properties: {coat: {type: boolean}}, required: [coat]}
        prompt:
          model: demo/scripted
          settings: {response_format: {schema: *advice}}
          messages: [{role: user, content: "Is a coat needed? {{forecast}} {{review_reason}}"}]
      - {name: season, type: short_text, source: static, value: winter}
    next: route
  - id: route
    kind: gate
    branches:
      - {when: "nights > 7", next: rate}
      - {when: "nights > 3", sample: 0.5, next: check}
    next: end
  - id: rate
    kind: subtask
    instructions: Say what you **think** of the forecast.
    claim_minutes: 15
    fields:
      - {name: stars, type: rating, source: input, max: 10}
      - {name: tone, type: select, source: input, options: [warm, plain]}
      - {name: useful, type: boolean, source: input}
      - {name: celsius, type: number, source: input}
      - {name: seen, type: datetime, source: input}
      - {name: snippet, type: code, source: input, optional: true}
    next: check
  - {id: check, kind: review, on_fail: draft, max_reworks: 1, self_review: true, new_reviewer: true, next: end}
