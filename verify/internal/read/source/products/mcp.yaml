# An MCP server's log of what it was sent. The JSON-RPC id restarts in each session, and is no call's ID.
sources:
  - &bare
    files: "*"
    name: MCP
    role: fixture
    where: {method: tools/call, params: {exists: true}}
    each: {rpc: "@this"}
    traits: [own_server_only, one_arrival]
    fields:
      request_id:
        - $rpc.params._meta.claudecode/toolUseId
        - $rpc.params._meta.callId
        - $rpc.params._meta.request_id
        - $rpc.params._meta.requestId
        - $rpc.params._meta.tool_call_id
        - "@inherited"
      session_id: {value: null} # A server knows only the transport's.
      tool: $rpc.params.name
      arguments: $rpc.params.arguments
      # After input_required the same call comes again, and is still one arrival.
      log_message:
        where: [{$rpc.params.requestState: {exists: true}}, {$rpc.params.inputResponses: {exists: true}}]
        path: $rpc.id

  # A logger has put the message, or a batch of them, beside its own time.
  - <<: *bare
    where:
      - {message.method: tools/call, $rpc.params: {exists: true}}
      - {message.0.method: {exists: true}, $rpc.method: tools/call}
    each: {rpc: message}

  - files: "*"
    name: MCP
    role: ignore
    where:
      - jsonrpc: {exists: true}
        method: &others {matches: '^(?:initialize$|ping$|tools/list$|(?:notifications|resources|prompts|server)/)'}
      - {jsonrpc: {exists: true}, method: {exists: false}}
      - {message.jsonrpc: {exists: true}, message.method: *others}
      - {message.jsonrpc: {exists: true}, message.method: {exists: false}}
