openapi: 3.1.0
info: {title: Shop, version: "1"}
servers: [{url: /}]
paths:
  /orders:
    get:
      operationId: get_order
      summary: Look up an order
      parameters:
        - {name: order, in: query, required: true, schema: {type: string}}
      responses:
        "200": {description: The order}
  /refunds:
    post:
      operationId: refund
      summary: Give a customer their money back
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, properties: {order: {type: string}}, required: [order]}
      responses:
        "200": {description: The refunded order}
