name: trips
prompt: weather.yaml
variants: # the first is the baseline
  - name: today
  - name: no tools
    prompt:
      model: demo/scripted
      messages: [{role: user, content: "What is the weather in {{city}}?"}]
rows: # a case for each row
  file: trips.csv
  expect:
    calls: [{tool: get_weather, including: {location: "{{city}}"}}]
mocks:
  - {tool: get_weather, result: {celsius: 4, sky: rain}}
scores:
  - {name: short, cel: size(answer) < 400}
