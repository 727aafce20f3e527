version: 2
project_name: govverify

before:
  hooks:
    - sh -c 'go run ./cmd/govverify man > govverify.1'

builds:
  - main: ./cmd/govverify
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }} -X main.commit={{ .FullCommit }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides: [{goos: windows, formats: [zip]}]
    files: [LICENSE, README.md, govverify.1, docs/*]

checksum:
  name_template: SHA256SUMS
