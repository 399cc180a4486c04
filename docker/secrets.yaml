# Takes the bot token and the model's key from files, so that `docker inspect` does not show them. See docs/install.md.
services:
  butler:
    environment:
      BUTLER_TELEGRAM_TOKEN_FILE: /run/secrets/telegram_token
      BUTLER_MODEL_KEY_FILE: /run/secrets/model_key
    secrets: [telegram_token, model_key]

secrets:
  telegram_token:
    file: ./secrets/telegram_token
  model_key:
    file: ./secrets/model_key
