name: forecasts
description: Writes a weather note for each trip, with the sample backend inside Toolroom.
inputs: [city]
nodes:
  - id: draft
    kind: subtask
    fields:
      - name: note
        type: long_text
        source: llm
        prompt: weather # the saved example, whose variable is city
