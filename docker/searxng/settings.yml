use_default_settings: true

server:
  # SearXNG will not start with its stock key. The key signs image-proxy links and the like, which
  # nothing uses here, on a server that publishes no port.
  secret_key: butler-private-network-only
  limiter: false

search:
  formats: [html, json]
  safe_search: 1
