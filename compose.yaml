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

volumes:
  data:
