name: weather
prompt: weather.yaml # the file beside this one
cases:
  - name: a plain city
    variables: {city: Oslo}
    recording:
      - tool: get_weather
        arguments: {location: Oslo}
        result: {location: Oslo, celsius: 4, sky: rain}
    expect:
      calls:
        - tool: get_weather
          arguments: {location: Oslo}
      rounds: 1
      answer:
        contains: [rain]
  - name: the service is down
    variables: {city: Lima}
    recording:
      - tool: get_weather
        arguments: {location: Lima}
        error: HTTP 503 Service Unavailable
    expect:
      max_rounds: 2
      answer:
        cel: '!answer.contains("celsius")' # it must not make up a figure
