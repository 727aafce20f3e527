# No field of Caddy's access log says whether a request reached the backend, so it is never a witness.
sources:
  - files: "*"
    name: Caddy
    role: ignore
    where: {logger: {matches: '^http\.log\.access'}, resp_headers: {exists: true}}
