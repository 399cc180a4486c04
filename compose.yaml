services:
  butler:
    build:
      context: .
      dockerfile: docker/Dockerfile
      args: [BUILD_IMAGE, RUN_IMAGE, CARGO_PROFILE]
    env_file: .env
    restart: unless-stopped
    # Reaps the page parsers of a worker that was killed.
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 768m
    pids_limit: 192
    volumes: ["data:/data"]
    networks: [default, automations, model]
    logging:
      driver: json-file
      options: { max-size: 5m, max-file: "3" }

  # Started when .env has COMPOSE_PROFILES=searxng. Only the butler can reach it.
  searxng:
    profiles: [searxng]
    image: searxng/searxng
    restart: unless-stopped
    environment:
      FORCE_OWNERSHIP: "false"
    security_opt: ["no-new-privileges:true"]
    mem_limit: 512m
    pids_limit: 256
    volumes: ["./docker/searxng/settings.yml:/etc/searxng/settings.yml:ro"]

  # Started when .env has COMPOSE_PROFILES=ollama. It takes no key, so only the butler can reach it.
  ollama:
    profiles: [ollama]
    image: ${OLLAMA_IMAGE:-ollama/ollama}
    restart: unless-stopped
    environment:
      # Unloading a model drops its prompt cache, and reading the prompt again can take a minute without a GPU.
      OLLAMA_KEEP_ALIVE: "-1"
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    volumes: ["ollama:/root/.ollama"]
    networks: [model]

  # Started when .env has COMPOSE_PROFILES=n8n. docs/automations.md says how to open its editor.
  n8n:
    profiles: [n8n]
    image: ${N8N_IMAGE:-n8nio/n8n}
    restart: unless-stopped
    environment:
      BUTLER_WEBHOOK_SECRETS: ${BUTLER_WEBHOOK_SECRETS:-}
      GENERIC_TIMEZONE: ${BUTLER_TIMEZONE:-UTC}
      # The workflow's first step reads the secret above, and needs HMAC.
      N8N_BLOCK_ENV_ACCESS_IN_NODE: "false"
      NODE_FUNCTION_ALLOW_BUILTIN: crypto
      N8N_DIAGNOSTICS_ENABLED: "false"
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 1g
    pids_limit: 256
    volumes: ["n8n:/home/node/.n8n", "./docker/n8n/workflow.json:/butler/workflow.json:ro"]
    networks: [automations, n8n-out]

networks:
  # Only the butler and n8n are on it.
  automations:
    internal: true
  # n8n's own way out to the internet, shared with nothing.
  n8n-out:
  # Only the butler and Ollama are on it. It leads out, so that models can be downloaded.
  model:

volumes:
  data:
  n8n:
  ollama:
