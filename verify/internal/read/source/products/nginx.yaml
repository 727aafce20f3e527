# An access log in JSON, whose keys are the names of nginx's variables. Its time is the request's end.
sources:
  - files: "*"
    name: nginx
    role: fixture
    where: {upstream_addr: {exists: true}}
    inherit: false
    ids: [req_id, http_x_request_id]
    traits: [loose_time]
    fields:
      request_id: [request_id, req_id, http_x_request_id]
      received_at: [msec, time_iso8601, time, timestamp, "@timestamp", time_local]
      status: status
      invoked:
        - {where: {upstream_addr: ["", "-", null]}, value: false}
        - {where: {upstream_connect_time: "-"}, value: false}
        - {value: true}
    values:
      request_id: {"-": null}
