# Opens n8n's editor to this machine alone, until the next `docker compose up` without this file.
services:
  n8n:
    ports: ["127.0.0.1:5678:5678"]
