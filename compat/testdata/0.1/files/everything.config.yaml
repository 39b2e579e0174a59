providers:
  - name: local
    kind: openai-chat
    base_url: "${MODELS_URL:-https://models.example/v1}"
    api_key: "${MADE_UP_KEY}"
    max_concurrency: 4
    requests_per_minute: 600
    max_tools: 32
    prices:
      small: {input: 0.25, cached: 0.025, output: 2}
  - {name: responses, kind: openai, api_key: "${env:MADE_UP_KEY}"}
  - {name: messages, kind: anthropic, api_key: "${MADE_UP_KEY}"}
  - {name: contents, kind: gemini, api_key: "${MADE_UP_KEY}"}
endpoints:
  - name: forecasts
    kind: http
    url: https://forecasts.example
    spec: "${file:forecasts.openapi.json}"
    auth: {type: api_key, header: X-Key, prefix: Token, secret: "${MADE_UP_KEY}"}
    headers: {X-Template: "$${NOT_FILLED_IN}"}
    projects: [default]
    approval: writes
    hold_changes: true
    read_only: {getForecast: true}
    timeout_ms: 5000
    max_concurrency: 2
    requests_per_minute: 60
  - {name: shop, kind: http, spec_url: "https://shop.example/openapi.json", auth: {type: api_key, query: key, secret: made-up}}
  - {name: wiki, kind: mcp, url: "https://wiki.example/mcp", auth: {type: basic, username: reader, secret: made-up}}
  - {name: mail, kind: mcp, url: "https://mail.example/mcp", auth: {type: bearer, secret: made-up}}
  - name: tickets
    kind: mcp
    url: https://tickets.example/mcp
    auth:
      type: oauth
      grant: authorization_code
      client_id: toolroom
      secret: made-up
      scope: read write
      resource: https://tickets.example/mcp
      authorization_url: https://tickets.example/authorize
      token_url: https://tickets.example/token
  - {name: billing, kind: mcp, url: "https://billing.example/mcp", auth: {type: oauth, grant: client_credentials, client_id: toolroom, secret: made-up}}
  - {name: clock, kind: mcp, command: clock-server, args: [--utc], env: {LANG: C}, cwd: /srv}
secrets:
  - {name: WEATHER_KEY, value: "${MADE_UP_KEY}", origins: ["https://forecasts.example"]}
mcpServers:
  files: {type: stdio, command: files-server, args: [/srv/docs], env: {DEPTH: "2"}, cwd: /srv}
  notes: {url: "https://notes.example/mcp", headers: {Authorization: "Bearer ${MADE_UP_KEY}"}}
  maps: {serverUrl: "https://maps.example/mcp"}
  photos: {httpUrl: "https://photos.example/mcp"}
  retired: {url: "https://retired.example/mcp", disabled: true}
