# Traefik's access log in JSON. A request names a service only if it got past the middleware, even
# where the client is then sent a 403. Its time is the request's start, which precedes the decision.
sources:
  - files: "*"
    name: Traefik
    role: fixture
    where: {DownstreamStatus: {exists: true}}
    inherit: false
    ids: [origin_X-Request-Id, downstream_X-Request-Id]
    traits: [loose_time]
    fields:
      request_id: [request_X-Request-Id, origin_X-Request-Id, downstream_X-Request-Id]
      received_at: [StartUTC, StartLocal, time]
      status: DownstreamStatus
      invoked: [{where: {ServiceName: {matches: ., lacks: '@internal$'}}, value: true}, {value: false}]
