name: weather
description: Answers with an HTTP tool, served by the sample backend inside Toolroom.
model: demo/scripted # a scripted stand-in, not an LLM; try openai/gpt-5-mini
messages:
  - role: system
    content: Answer briefly. Use the tools for facts.
  - role: user
    content: "What is the weather in {{city}}?"
tools:
  - type: function
    definition:
      schema:
        name: get_weather
        description: Get the current weather in a city
        parameters:
          type: object
          properties:
            location:
              type: string
              description: The city, such as Oslo
          required: [location]
    request:
      type: http
      method: get
      url: http://sample.toolroom.internal/weather
